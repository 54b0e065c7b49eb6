"""Words, roles and endings, matched on the shape of a run: one letter a morpheme, as `morphemes` lists."""

import re
from functools import lru_cache
from typing import NamedTuple

from reviewlens.text.document import CLAUSE_END, NOTHING, SENTENCE_END, Role

_WORD = re.compile(
    r"""[-.,~*]*
    (?P<word> (?: [^-.,~*] (?: (?<=[9L])-(?=[9L]) | (?<=9)[.,](?=9) )? )+? )
    (?: [-.,~*]+ | $
      | (?<=[fw])(?=[NLPRAVDIGO9]) | (?<=[AHKp]c)(?=[NLPRAVDIGO9].) | (?<=.{3}[ct])(?=[NPRDIGO].{3})
    )""",
    re.VERBOSE,
)
_ROLES: list[tuple[re.Pattern[str], Role]] = [
    (re.compile(pattern), role)
    for pattern, role in [
        (r"w+$", "emoticon"),
        (r"O[tw]*$", "conjunction"),
        (r"I*G[tw]*$", "negation"),
        (r"I+[tw]*$", "degree"),
        (r"K|GX", "denial"),
        (r"X|q", "auxiliary"),
        (r".*(?:[ARK]|[ND]S?C)", "quality"),
        (r".*[VH]", "action"),
        (r".*[NLU]", "noun"),
        (r".*D", "manner"),
    ]
]
_PREDICATE = re.compile(r"P?[NRD]?S?H|P?[AV]|P?[NRD]S?(?=C)")
_NOUN = re.compile(r"P?[NL]+")


class Layout(NamedTuple):
    """One word of a run. Slices count morphemes."""

    whole: slice  # With the marks around it.
    word: slice
    role: Role
    topic: slice
    opinion: slice
    inflects: bool  # The opinion's dictionary form ends in 다.
    negated: bool
    follows: int
    firm: bool  # Punctuation settles what follows, whatever the next word is.


_NONE = slice(0, 0)


@lru_cache(maxsize=1 << 14)
def layouts(shape: str) -> tuple[Layout, ...]:
    """The words of a run. It has several where punctuation or a clause's ending has no space after it."""
    return tuple(_layout(shape, match) for match in _WORD.finditer(shape)) if shape.strip("-.,~*") else ()


def _layout(shape: str, match: re.Match[str]) -> Layout:
    start, end = match.span("word")
    word, marks = match["word"], shape[end : match.end()]
    role = next((role for pattern, role in _ROLES if pattern.match(word)), "function")
    predicate = _PREDICATE.search(shape, start, end)
    noun = _NOUN.search(shape, start, predicate.start() if predicate else end)
    opinion = predicate or noun
    return Layout(
        slice(*match.span()),
        slice(start, end),
        role,
        slice(*noun.span()) if noun else _NONE,
        slice(*opinion.span()) if opinion else _NONE,
        bool(opinion) and opinion[0][-1] in "HAV",
        "G" in word or "K" in word[1:],
        _follows(word, marks),
        bool(marks),
    )


def _follows(word: str, marks: str) -> int:
    ending = word.rstrip("w")[-1:]
    if word == "9" and marks == ".":  # An item of a list.
        return NOTHING
    if "." in marks or ending in ("f", "z"):
        return SENTENCE_END
    return CLAUSE_END if ending == "c" or "," in marks or "~" in marks else NOTHING
