"""Which language a review is in."""

import re

import regex

from reviewlens.text.english.closed_classes import ROLES
from reviewlens.text.visible import visible

_ALIASES = {
    **dict.fromkeys(["eng", "english", "영어"], "en"),
    **dict.fromkeys(["kor", "korean", "kr", "한국어"], "ko"),
    **dict.fromkeys(["und", "unknown", "auto", "mul", "mixed", "none", "null"], ""),
}
_PRIMARY_TAG = re.compile(r"\s*([^\W_]{0,16})")

# A script stands for its most written language. One letter alone is more often a symbol or part of a face.
_SCRIPTS = regex.compile(
    r"(?P<ko>[가-힣]+)|(?P<en>\p{Latin}{2,})"
    r"|(?P<ja>\p{Han}*+[\p{Hiragana}\p{Katakana}ー]{2,}|\p{Han}++\p{Hiragana})|(?P<zh>\p{Han}{2,})"
    r"|(?P<ru>\p{Cyrillic}{2,})|(?P<ar>\p{Arabic}{2,})|(?P<he>\p{Hebrew}{2,})|(?P<el>\p{Greek}{2,})"
    r"|(?P<th>\p{Thai}{2,})|(?P<hi>\p{Devanagari}{2,})"
    r"|(?P<und>(?:[^\P{L}\p{Latin}\p{Hangul}\p{Common}]\p{M}*+){2,})"
)
_NOT_HANGUL = re.compile(r"[^\W\d_가-힣ㄱ-ㅣ]")
_HANGUL = re.compile(r"[가-힣ㄱ-ㅣ]")
_LATIN = regex.compile(r"\p{Latin}")
_LETTER = regex.compile(r"[^\P{L}\p{Common}]")
_LATIN_WORDS_PER_NAME = 6  # A product's name in Latin letters, inside a review in another script.


def language_of(text: str, declared: str | None) -> str:
    """The primary tag of the declared language ("en" for "en-US"), or else the language of the script."""
    if declared:
        tag = _PRIMARY_TAG.findall(declared)[0].lower()
        if language := _ALIASES.get(tag, tag):
            return str(language)
    if text.isascii():
        return "en"
    if not _NOT_HANGUL.search(text):
        return "ko" if _HANGUL.search(text) else "en"
    return _by_script(visible(text))


def _by_script(text: str) -> str:
    runs: dict[str, list[str]] = {}
    for run in _SCRIPTS.finditer(text):
        runs.setdefault(run.lastgroup, []).append(run[0])
    latin = runs.pop("en", [])
    if not runs:
        if _LATIN.search(text):
            return "en"
        return "ko" if _HANGUL.search(text) else "und" if _LETTER.search(text) else "en"
    if "ja" in runs:
        runs["ja"] += runs.pop("zh", [])
    language = max(runs, key=lambda name: sum(map(len, runs[name])))
    # Names and units are in Latin letters in every language, but "the" and "is" are only in English.
    grammar = sum(word.lower() in ROLES for word in latin)
    others = max(len(runs[language]), sum(map(len, runs[language])) / 5)
    is_english = len(latin) > others and grammar + len(latin) / _LATIN_WORDS_PER_NAME >= others
    return "en" if is_english else language
