"""An English word's plain spelling and dictionary forms. The spelling alone decides, never the context."""

import re
from functools import lru_cache
from itertools import product

from reviewlens.text.document import Word
from reviewlens.text.english.closed_classes import ROLES, word_set

_CONTRACTIONS = {
    word.replace("'", ""): word
    for word in word_set(
        """don't doesn't didn't can't couldn't won't wouldn't shouldn't isn't aren't wasn't weren't hasn't
        haven't hadn't ain't i'm i've that's they're you're you'll there's"""
    )
}
_STRETCH = re.compile(r"([a-z])\1{2,}", re.IGNORECASE)
_MOST_STRETCHES = 4
_NEGATIONS = {"no": "no", "without": "no", "zero": "no", "never": "never"}
_NOT_A_WORD = re.compile(r"[\d']|.$|.*[./]")  # Numbers, single letters and addresses.


@lru_cache(maxsize=1 << 16)
def read_word(form: str) -> Word:
    """Grammar words have no keywords. Any other word may be an opinion, and a noun may be a topic."""
    lower = _lowered(form)
    plain = plain_spelling(lower)
    role = "negation" if plain.endswith("n't") else ROLES.get(plain)
    if role or _NOT_A_WORD.match(plain):
        negation = _NEGATIONS.get(plain, "not") if role == "negation" else ""
        return Word(form, (lower,), (lower,), role or "function", "", "", negation)
    return Word(form, (lower,), (lower,), "content", plain, plain, "")


@lru_cache(maxsize=1 << 16)
def plain_word(word: Word) -> Word:
    """The word as its plain spelling reads, with its capitals."""
    plain = plain_spelling(word.tokens[0])
    if plain == word.form.lower():
        return word
    if word.form.isupper():
        return read_word(plain.upper())
    return read_word(plain.capitalize() if word.form[0].isupper() else plain)


def plain_spelling(lower: str) -> str:
    """isn't for isnt, and good for goooood. A stretched word that the dictionary lacks stays as it is."""
    first, *rest = _STRETCH.split(lower)
    letters, between = rest[::2], rest[1::2]
    if 0 < len(letters) <= _MOST_STRETCHES and len(set(lower)) > 1:
        for counts in product((2, 1), repeat=len(letters)):
            parts = (letter * n + tail for letter, n, tail in zip(letters, counts, between, strict=True))
            shorter = first + "".join(parts)
            if shorter in ROLES or lemmas(shorter):
                return _CONTRACTIONS.get(shorter, shorter)
    return _CONTRACTIONS.get(lower, lower)


@lru_cache(maxsize=1 << 16)
def lemmas(lower: str) -> dict[str, tuple[str, ...]]:
    """The dictionary's entries for a spelling, under "ADJ", "ADV", "NOUN" and "VERB"."""
    from lemminflect import getAllLemmas

    found: dict[str, tuple[str, ...]] = getAllLemmas(lower)
    return found


def _lowered(form: str) -> str:
    return form.lower().replace("’", "'").replace("`", "'")
