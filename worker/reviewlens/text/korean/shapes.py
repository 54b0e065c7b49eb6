"""Words, roles and endings, matched on the shape of a run: one letter a morpheme, as `morphemes` lists."""

import re
from functools import lru_cache
from typing import NamedTuple

from reviewlens.text.document import CLAUSE_END, NOTHING, SENTENCE_END, Role

_MARKS = "-.:,(~*"
_WORD = rf"[{_MARKS}]*((?:[^{_MARKS}](?:(?<=[9L])[-.](?=[9L])|(?<=9),(?=9))?)+?)(?:[{_MARKS}]+|$|%s)"
_STEM = "[NLYPRAVWEDIGO9]"
_AFTER_SENTENCE = rf"(?<=.[Fw])(?={_STEM})"
_SPACED_WORD = re.compile(_WORD % _AFTER_SENTENCE)
_UNSPACED_WORD = re.compile(
    _WORD % rf"{_AFTER_SENTENCE}|(?<=.[cfd])(?={_STEM}.)|(?<=.{{3}}[tje])(?=[NYPRDIGO].{{3}})"
)

_ROLE = re.compile(
    r"""(?P<emoticon>w+$) | (?P<conjunction>O[tw]*$) | (?P<negation>I*G[tw]*$) | (?P<degree>I+[tw]*$)
    | (?P<auxiliary>G?[XKHCtjFfce]) | (?P<quality>.*(?:[AR]|[ND]S?C))
    | (?P<action>.*(?:[VE]|[NLD]S?t?G?[HXK]|[GI]Y?[WH]|Yt?G|[WH]et?K)) | (?P<light>.*[WH])
    | (?P<detail>.*(?:[NL]S?p?[tj]|(?<!Np)Y)) | (?P<noun>.*[NLU]) | (?P<manner>.*D) | (?P<function>)""",
    re.VERBOSE,
)
# In order of preference, each with the ending of its dictionary form. A noun stands for its
# predicates too, so that 만족, 만족해요 and 만족스럽다 are one keyword. A subject is no opinion.
_OPINIONS = [
    (re.compile(shape), ending)
    for shape, ending in [
        (r"P?A", "다"),
        (r"P?R", ""),
        (r"P?[ND]S?(?=t?G?[HC])", ""),
        (r"[VE]", "다"),
        (r"Y(?=t?G|Het?K)", ""),
        (r"(?<!I)W", "다"),
        (r"P?[NLD]S?+(?![NL]*S?p?t)", ""),
    ]
]
_PLAIN_STATEMENT = re.compile("[AEHCXKpt]d$")
_NOUN = re.compile(r"P?[NL]+S?")


class Layout(NamedTuple):
    """One word of a run. Slices count morphemes."""

    whole: slice  # With the marks around it.
    word: slice
    role: Role
    topic: slice | None
    opinion: slice | None
    ending: str
    negation: int | None
    follows: int
    settled: bool  # What follows does not depend on the next word.


@lru_cache(maxsize=1 << 14)
def layouts(shape: str, unspaced: bool) -> tuple[int, tuple[Layout, ...]]:
    """What a run's leading marks end, and its words. An unspaced run is also cut between its clauses."""
    leading = shape[: len(shape) - len(shape.lstrip(_MARKS))]
    words = (_UNSPACED_WORD if unspaced else _SPACED_WORD).finditer(shape) if leading != shape else ()
    return _follows("N", leading, leading == shape)[0] if leading else NOTHING, tuple(map(_layout, words))


def _layout(match: re.Match[str]) -> Layout:
    shape, word, (start, end) = match.string, match[1], match.span(1)
    role: Role = _ROLE.match(word).lastgroup  # type: ignore[assignment, union-attr]
    opinion, ending = None, ""
    for pattern, its_ending in _OPINIONS:
        if opinion := pattern.search(shape, start, end):
            ending = its_ending
            break
    noun = _NOUN.search(shape, start, opinion.start() if opinion and role not in ("noun", "detail") else end)
    if noun and shape.startswith(("j", "pj"), noun.end()) and role == "detail":  # 사진보다, 집에서
        noun = None
    negation = max(word.rfind("G"), word.rfind("K"))
    return Layout(
        slice(*match.span()),
        slice(start, end),
        role,
        noun and slice(*noun.span()),
        opinion and slice(*opinion.span()),
        ending,
        start + negation if negation >= 0 else None,
        *_follows(word, shape[end : match.end()], match.end() == len(shape)),
    )


def _follows(word: str, marks: str, spaced: bool) -> tuple[int, bool]:
    bare = word.rstrip("w") or "w"
    ending = bare[-1]
    if ending == "d":  # After a verb's stem 다 means "while", and alone it means "all".
        ending = "c" if bare.endswith(("Vd", "Wd")) else "f" if _PLAIN_STATEMENT.search(bare) else "B"
    if word == "9" and marks == ".":  # An item of a list, or a part of a date.
        return NOTHING, True
    if ending in "Ff":
        return CLAUSE_END if marks == "," else SENTENCE_END, ending == "F" or bool(marks)
    if ":" in marks or "." in marks:
        trails_off = marks != "." and ending in "tjIO"
        return SENTENCE_END if spaced and not trails_off else CLAUSE_END, True
    if "," in marks or "(" in marks or "~" in marks or word[-1] == "w":
        return CLAUSE_END, True
    return (CLAUSE_END, False) if ending == "c" else (NOTHING, ending in "etjIGO")
