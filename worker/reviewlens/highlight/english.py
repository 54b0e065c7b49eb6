"""English phrases and their keywords."""

import re

from reviewlens.highlight.grammar import Grammar
from reviewlens.text.document import Word
from reviewlens.text.english.closed_classes import DETERMINERS, PREPOSITIONS

_UNIT = re.compile(
    r"""d* ! [!fbdxm]{0,3} (?: v [fb]{0,2}? d* (q) | (v) x? (?:d*m)? | (q) n? | (n) | (m) )
    | (?: d* | m ) (?: (q) x? | (v) x? ) | d* (?: (m) | (n) )""",
    re.VERBOSE,
)


def _opinion(words: list[Word], start: int, end: int, head: int) -> str:
    keyword = words[head].opinion
    if words[head].role == "action" and head + 1 < end and words[head + 1].role == "auxiliary":
        keyword += " " + words[head + 1].tokens[0]  # fall apart
    negation = next((word.negation for word in words[start:head] if word.negation), "")
    return f"{negation} {keyword}" if negation and keyword else keyword


def _topic(words: list[Word], start: int, end: int, head: int) -> tuple[str, int, int] | None:
    """The noun that the head describes, or else the subject before it, or else the object after it."""
    before, after = range(head - 1, max(start, head - 9) - 1, -1), range(head + 1, min(end, head + 6))
    described = next((at for at in after if words[at].role != "quality"), head)
    if words[head].role != "quality" or words[described].role != "noun":
        nouns = [at for at in before if words[at].role == "noun" and not _after_preposition(words, start, at)]
        described = next((at for at in (*nouns, *after) if words[at].role == "noun"), head)
    if described == head:
        return None
    # Of a run of nouns, the last two name the thing: "laptop battery life".
    while described + 1 < min(end, head + 8) and described + 1 != head and words[described + 1].topic:
        described += 1
    first = described - (described > start and described - 1 != head and bool(words[described - 1].topic))
    if not words[described].topic:
        return None
    modifier = words[first].topic + " " if first < described else ""
    return modifier + words[described].topic, first, described + 1


def _after_preposition(words: list[Word], start: int, noun: int) -> bool:
    for word in reversed(words[max(start, noun - 4) : noun]):
        if word.role not in ("noun", "quality") and word.tokens[0] not in DETERMINERS:
            return word.tokens[0] in PREPOSITIONS
    return False


ENGLISH = Grammar(_UNIT, {"q": 1.0, "m": 0.8, "v": 0.45, "n": 0.33}, _opinion, _topic)
