"""Korean phrases and their keywords."""

import re

from reviewlens.highlight.grammar import Grammar
from reviewlens.text.document import Word

_UNIT = re.compile(
    r"""(?: [d!]* (?: [no] [dm]? [d!]* (l) | (?:n [d!]*)? (?:m[d!]*)? (?: (q) | (v) ) | (l) | (m) | (n) ) | (o) )
    (?: f? [d!]* x | (?<=[qvx]) f l )*""",
    re.VERBOSE,
)
_LIGHT = {"없다", "있다", "맞다", "많다", "적다", "들다", "나다", "되다", "안되다", "가다", "오다", "나오다"}
_LIGHT |= {"생기다", "걸리다", "받다", "보다", "주다", "먹다", "쓰다", "사다"}


def _opinion(words: list[Word], start: int, end: int, head: int) -> str:
    word = words[head]
    keyword, negation = word.opinion, word.negation
    for other in words[start:end]:
        negation = other.negation or negation
    if not keyword:
        return ""
    if negation == "아니다":
        return keyword.removesuffix("하다") + " 아니다" if keyword[-1] != "다" else ""
    if negation:
        keyword = f"{negation} {keyword}" if keyword[-1] == "다" else f"{keyword} {negation} 하다"
    if word.opinion in _LIGHT:
        noun = word.topic or next((w.topic or w.opinion for w in words[start:head] if w.role in _NOUNS), "")
        return f"{'마음에' if noun == '마음' else noun} {keyword}" if noun else keyword * bool(negation)
    return keyword


_NOUNS = ("noun", "detail")


def _topic(words: list[Word], start: int, end: int, head: int) -> tuple[str, int, int] | None:
    """The nearest noun before the head in its clause, or else the one that it describes."""
    for at in (*range(head, max(start, head - 5) - 1, -1), *range(head + 1, min(end, head + 2))):
        word = words[at]
        if word.topic and (at != head or word.role != "noun"):
            return word.topic, at, at + 1
    return None


KOREAN = Grammar(
    _UNIT,
    {"q": 1.0, "l": 0.7, "v": 0.7, "m": 0.7, "n": 0.6, "o": 0.2},
    re.compile("[qvlm]"),
    re.compile("(?!)"),
    _opinion,
    _topic,
)
