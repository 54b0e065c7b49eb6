"""Which language a review is in."""

import re
from functools import cache
from typing import Any

import regex

from reviewlens.text.english.closed_classes import ROLES
from reviewlens.text.english.words import lemmas, plain_spelling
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

_LATIN_LANGUAGES = "en es de fr it pt nl pl tr sv da no fi cs ro hu id vi tl hr sk"
_LATIN_WORD = regex.compile(r"\p{Latin}{2,}(?:['’]\p{Latin}+)?")
_CHARACTERS_READ, _FEW_WORDS = 600, 4
# How many times likelier than English another language must be. Short English is full of names and slang.
_ODDS, _ODDS_OF_MIXED_WORDS, _ODDS_OF_ONE_WORD = 6, 25, 200


def language_of(text: str, declared: str | None) -> str:
    """The primary tag of the declared language ("en" for "en-US"), or else the language of the text."""
    if declared:
        tag = _PRIMARY_TAG.findall(declared)[0].lower()
        if language := _ALIASES.get(tag, tag):
            return str(language)
    if text.isascii():
        return _in_latin_letters(text)
    if not _NOT_HANGUL.search(text):
        return "ko" if _HANGUL.search(text) else "en"
    language = _by_script(visible(text))
    return _in_latin_letters(text) if language == "en" else language


def _in_latin_letters(text: str) -> str:
    """English, unless half of the words are not, and the identifier is sure enough of another language."""
    shown = visible(text[:_CHARACTERS_READ])
    words = list(dict.fromkeys(_LATIN_WORD.findall(shown.lower())))
    english = sum(map(_is_english, words))
    if 2 * english > len(words) or not words:
        return "en"
    if len(words) <= _FEW_WORDS and len(words[0]) > 3 and _is_english(words[0]):  # Great crème brûlée
        return "en"
    chances = dict(_identifier().rank(shown))
    best = max(chances, key=chances.__getitem__)
    odds = _ODDS_OF_ONE_WORD if len(words) == 1 else _ODDS_OF_MIXED_WORDS if english else _ODDS
    return str(best) if chances[best] > odds * chances["en"] else "en"


def _is_english(word: str) -> bool:
    plain = plain_spelling(word.replace("’", "'"))
    return plain in ROLES or plain.endswith("n't") or bool(lemmas(plain))


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    identifier = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    identifier.set_languages(_LATIN_LANGUAGES.split())
    return identifier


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
