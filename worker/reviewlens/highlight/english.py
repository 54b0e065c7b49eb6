"""English phrases and their keywords."""

import re
from collections.abc import Collection

from reviewlens.highlight.grammar import Grammar
from reviewlens.text.document import Word
from reviewlens.text.english.closed_classes import PREPOSITIONS, RATINGS, SUBJECTS

# The letters are in grammar.py, and D stands for a few intensifiers. No words lead in.
_UNIT = re.compile(
    r"""() (?:
        D ! [!afbdxm]{0,3} (?: [vl] (?:[af]?b)? D (q)     # doesn't look good
                             | ([vl]) x? (?:D m)?         # not work well
                             | ([qo]) x?                  # not very good
                             | n{0,2} ([nm]) )            # no customer support
      | (?: D | m ) (?: ([qo]) x? | ([vl]) x? (?! D m ) )  # really good, fell apart
      | (?: [vl] x? )? D (m) v?                           # fits perfectly
      | D n{0,2} (n)                                      # junk
    )""".replace("D", "d{0,4}"),
    re.VERBOSE,
)
_WEIGHTS = {"q": 1.0, "m": 0.85, "v": 0.45, "o": 0.33, "n": 0.33, "l": 0.3}
_JOINS = re.compile(r"q|m|(?<=qf)[vl]|[vl]d{0,4}q")  # An adjective, "(easy) to use", "works (great)".
# The noun that an adjective describes, or the object of a verb.
_COMPLETES = re.compile(r"(?<=[qovl])[qo]{0,2}n{1,3}|(?<=[vl])a[qo]{0,2}n{1,3}")
_LEAD_TO_TOPICS = {"with", "in", "of", "about", "by"}
_PRONOUN_AND_COPULA = {"it's", "that's", "i'm", "they're", "we're", "you're"}
_REACH = 8  # Words between an opinion and its topic.


def _opinion(words: list[Word], start: int, end: int, head: int) -> str:
    word = words[head]
    negation = next((other.negation for other in words[start:head] if other.negation), "")
    parts = [word.opinion]
    if word.opinion in RATINGS:
        parts.append("star")
    elif word.role == "manner":  # work well, poorly made
        verbs = [at for at in range(start, end) if words[at].role in ("action", "light")]
        if verbs and verbs[0] < head:
            parts.insert(0, words[verbs[0]].opinion)
        elif word.opinion == "well":
            parts = ["well", words[verbs[0]].tokens[0]] if verbs else []
    elif word.role == "action" and head + 1 < end and words[head + 1].role == "auxiliary":
        parts.append(words[head + 1].tokens[0])  # fall apart, stop working
    elif word.role == "light" and not (negation and word.opinion in ("buy", "purchase", "order", "arrive")):
        parts = []
    return " ".join([negation, *parts]).strip() if parts and word.opinion else ""


def _topic(words: list[Word], start: int, end: int, head: int) -> tuple[str, int, int] | None:
    start, end = max(start, head - _REACH), min(end, head + _REACH)
    described = _noun_after(words, head, end, ()) if words[head].role != "noun" else None
    noun = described or _subject(words, start, head)
    if noun is None:
        noun = _noun_after(words, head, end, _LEAD_TO_TOPICS)
    if noun is None:
        return None
    # Of a run of nouns, the last two name the thing: "laptop battery life".
    while noun + 1 < end and noun + 1 != head and words[noun + 1].topic:
        noun += 1
    first = noun - 1 if noun > start and noun - 1 != head and words[noun - 1].topic else noun
    name = f"{words[first].topic} {words[noun].topic}" if first < noun else words[noun].topic
    return (name, first, noun + 1) if words[noun].topic else None


def _noun_after(words: list[Word], head: int, end: int, prepositions: Collection[str]) -> int | None:
    """The noun in "great sound", "love the screen" or, with its preposition allowed, "happy with the fit"."""
    for at in range(head + 1, end):
        word, token = words[at], words[at].tokens[0]
        if word.role == "noun":
            return at
        is_object = word.role == "determiner" and (prepositions or words[head].role == "action")
        is_listed = token == "and" and at + 1 < end and words[at + 1].role == "quality"
        if not (word.role in ("quality", "detail") or is_object or is_listed or token in prepositions):
            break
    return None


def _subject(words: list[Word], start: int, head: int) -> int | None:
    """The noun in "the screen on this laptop is great", unless a pronoun is nearer."""
    noun = None
    for at in range(head - 1, start - 1, -1):
        word, token = words[at], words[at].tokens[0]
        if noun is None and word.role == "noun":
            noun = at
        elif token in PREPOSITIONS and noun is not None:
            noun = None
        elif noun is None and (token in SUBJECTS or token in _PRONOUN_AND_COPULA):
            return None
        elif noun is not None and word.role not in ("noun", "quality", "detail", "determiner"):
            return noun if word.role not in ("action", "light") else None
    return noun


ENGLISH = Grammar(
    _UNIT,
    _WEIGHTS,
    _JOINS,
    _COMPLETES,
    _opinion,
    _topic,
    longest_gap=7,
    largest_mood=0.8,
    least_complaint=1.5,
)
