"""English keywords: a phrase or a topic in its dictionary form."""

import re
from collections.abc import Sequence
from functools import lru_cache

from reviewlens.text.document import Word
from reviewlens.text.english.closed_classes import COPULAS, PREPOSITIONS, RATINGS, word_set
from reviewlens.text.english.words import lemmas, plain_spelling

MOST_WORDS = 5

# Grammar words that change what an opinion says: too small, could be better, buy again.
_TELLING = word_set("too less more little much could should again only like twice")
_JOINING = PREPOSITIONS | {"to", "and", "or"}  # Kept between two words: waste of money, easy to use.
_NEGATIONS = {"can't": "cannot", "cannot": "cannot", "couldn't": "cannot", "nothing": "nothing"}
_NEGATING_PAIRS = {("anything", "but"), ("far", "from")}
_IDIOMS = {"job": "do the job", "trick": "do the trick", "worth penny": "worth every penny"}
# Where the dictionary misleads.
_ADJECTIVES = word_set(
    """satisfied dissatisfied impressed thrilled annoyed frustrated damaged expired faded ripped stained
    cracked chipped dented scratched crushed spoiled sealed padded underwhelmed hooked obsessed"""
)
_VERBS = word_set(
    """loved liked enjoyed hated wanted needed helped worked
    broke fell left working returning leaking loving enjoying buying ordering falling breaking wasting
    sending crashing freezing peeling fading going giving holding running looking charging"""
)
_PLURALS = word_set(
    """pants shorts tights leggings trousers glasses sunglasses goggles scissors pliers tweezers headphones
    earphones earbuds graphics lyrics goods thanks electronics pajamas pyjamas slacks capris chips fries"""
)
_NOUNS = {"leaves": "leaf", "media": "media", "made": "make", "tasting": "taste", "looking": "look"}
_THINGS = word_set(
    "app apps bluetooth wifi wi-fi earbuds touchscreen trackpad touchpad remote ebook hoodie mic dvd velcro"
)
_GIVEN_NAMES = word_set(
    """mark bill mike peter jack bob nick frank will rose grace joy hope ray tom pat sue dawn holly lily
    carol chuck drew grant guy max rob robin sally penny victor jay lee ken matt don cliff hunter smith"""
)
_REGULAR_PLURAL = re.compile(r"[a-z]{2,}[^\Wsuiao]s")


def opinion_keyword(words: Sequence[Word], start: int, end: int) -> str:
    """The phrase less its intensifiers and grammar words: "isn't very sturdy" is not sturdy."""
    plain = [plain_spelling(word.tokens[0]) for word in words[start:end]]
    parts: list[str] = []
    joint, has_content = "", False
    for at, (word, lower) in enumerate(zip(words[start:end], plain, strict=True), start):
        after = plain[at - start + 1] if at + 1 < end else ""
        if lower == "pretty" and after in ("", "at", "and"):
            parts, has_content = [*parts, lower], True
        elif word.opinion and not _only_intensifies(lower, after):
            before = words[at - 1] if at else None
            parts += [joint, word.opinion if has_content else _dictionary_form(word.opinion, before)]
            joint, has_content = "", True
        elif lower in RATINGS and after.startswith("star"):
            parts.append(lower)
        elif "/" in lower and lower[0].isdigit():
            parts, has_content = [*parts, lower], True
        elif word.negation and after != "only":
            parts.append(_NEGATIONS.get(lower, word.negation))
        elif (lower, after) in _NEGATING_PAIRS:
            parts.append("not")
        elif lower in ("be", "been") and parts[-1:] in (["could"], ["should"], ["cannot"]):
            parts.append("be")
        elif word.role == "auxiliary" or _tells(parts[-1] if parts else "", lower, after):
            parts.append(lower)
        elif lower in _JOINING and has_content:
            joint = lower
    if not has_content:  # not for me, must have
        parts = [
            lower
            for lower, word in zip(plain, words[start:end], strict=True)
            if word.role not in ("degree", "determiner")
        ]
    keyword = " ".join([part for part in parts if part][:MOST_WORDS]).replace(" stars", " star")
    return _IDIOMS.get(keyword, keyword)


def topic_keyword(words: Sequence[Word]) -> str:
    """The nouns, with the last in the singular. A name is left out."""
    named = [word for word in words if (word.topic or word.tokens == ("back",)) and not _is_name(word)]
    nouns = [(word.topic or "back").removesuffix("'s") for word in named]
    return " ".join([*nouns[:-1], _singular(nouns[-1])]) if nouns else ""


def is_noun(word: Word) -> bool:
    """Whether the dictionary knows it as a noun, and never as an adjective or an adverb."""
    return "NOUN" in (entries := lemmas(word.topic)) and not entries.keys() & {"ADJ", "ADV"}


def _tells(before: str, lower: str, after: str) -> bool:
    if lower in ("little", "much"):  # Not in "a little small" or "much better".
        return before == "too" or after in ("", "to")
    return lower in _TELLING and not (lower == "could" and after in ("not", "never"))


def _only_intensifies(lower: str, after: str) -> bool:
    """wonderfully in "wonderfully soft", but not poorly in "poorly made"."""
    return lower.endswith("ly") and "ADV" in lemmas(lower) and "ADJ" in lemmas(after) and after[-2:] != "ed"


def _dictionary_form(lower: str, before: Word | None) -> str:
    """love for loved, and problem for problems. Adjectives stay as they are: disappointed, amazing, best."""
    entries = lemmas(lower)
    if lower not in _VERBS:
        describes = before and (before.role == "degree" or plain_spelling(before.tokens[0]) in COPULAS)
        if entries.keys() & {"ADJ", "ADV"} or lower in _ADJECTIVES or lower.endswith("ing"):
            return lower
        if "VERB" not in entries or lower in _PLURALS or lower in entries.get("NOUN", ()):
            return _singular(lower)
        if describes and not lower.endswith("s"):
            return lower
    return entries["VERB"][0]


@lru_cache(maxsize=1 << 14)
def _singular(lower: str) -> str:
    if lower in _PLURALS or lower in _NOUNS:
        return _NOUNS.get(lower, lower)
    entries = lemmas(lower)
    if "NOUN" in entries:
        return entries["NOUN"][0]
    if "VERB" in entries and not lower.endswith("ing"):
        return entries["VERB"][0]
    return lower[:-1] if not entries and _REGULAR_PLURAL.fullmatch(lower) else lower


def _is_name(word: Word) -> bool:
    """A capitalised word that is no common word, or is also a given name; or the end of a site's name."""
    bare = word.topic.removesuffix("'s")
    known = not bare or bare in _THINGS or bool(lemmas(bare.rpartition("-")[2]))
    capitalised = word.form[0].isupper() and not word.form.isupper()
    return bare == "com" or (capitalised and (not known or bare in _GIVEN_NAMES))
