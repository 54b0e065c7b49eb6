"""What a language tells the highlighter: which words go together, and what their keywords are."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from reviewlens.text.document import Role, Word

# A text's shape has one of these letters for each word.
LETTERS: dict[Role, str] = {
    "quality": "q",
    "action": "v",
    "manner": "m",
    "noun": "n",
    "detail": "o",
    "degree": "d",
    "negation": "!",
    "light": "l",
    "auxiliary": "x",
    "determiner": "a",
    "link": "b",
    "conjunction": "c",
    "emoticon": "w",
    "function": "f",
}


@dataclass(frozen=True)
class Grammar:
    """Positions count words, and ranges are half-open."""

    # Matches, in a clause's shape, words that take one colour or none. The last group to match is their
    # head. The first group is words that lead in: they share the colour, but their values do not count.
    unit: re.Pattern[str]
    # How far a unit's value counts as an opinion, by its head's letter.
    weights: dict[str, float]
    # Matches at the head of a weak unit that may stand at the edge of a phrase.
    joins: re.Pattern[str]
    # Matches, after a phrase, the words that it would sound cut off without.
    completes: re.Pattern[str]
    # The keyword of a unit, from the text's words, the unit's range and its head. It may be "".
    opinion: Callable[[list[Word], int, int, int], str]
    # The keyword and range of what a head is about, from the text's words, the clause's range and the head.
    topic: Callable[[list[Word], int, int, int], tuple[str, int, int] | None]
    # The most words between two units of one phrase.
    longest_gap: int
    # The most that a sentence's score adds to a unit, as a share of the bar.
    largest_mood: float
    # How negative a clause must be, in bars, to show that colour in a positive sentence.
    least_complaint: float
