"""How the small models spell a word as tokens, and the ids of those tokens."""

from array import array
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain
from operator import add

import numpy as np
import regex

from reviewlens.models.model import Rows
from reviewlens.text.document import Document, Word

NOTHING = 0  # The id of padding, of a masked token, and of whatever the vocabulary lacks.
CACHED_WORDS = 1 << 15
SUBWORD_SLOTS = 24
LONGEST_GAP = 4
MARK = regex.compile(r"\s?([^\w\s<&\p{C}]{1,2})")  # "<" and "&" may open a tag or an entity.
CONTRAST = regex.compile(r" (?:(?:[ᆫㄴ은는]데|지만|으나)/E[CF]|[ᆫㄴ은]/ETM 데/NNB)")

Token = Sequence[str]  # The features whose vectors add up to the token's.


@dataclass(frozen=True)
class Spelling:
    """A way to turn words into tokens."""

    tokens: Callable[[Word], Iterable[Token]]
    slots: int  # The most features in one token.
    marks: bool  # Whether the punctuation after a word is one more of its tokens.

    def features(self, document: Document) -> Iterator[str]:
        """Every feature of the document, with repeats."""
        tokens = chain.from_iterable(map(self.tokens, document.words))
        marks = chain.from_iterable(map(_mark, _gaps(document))) if self.marks else ()
        return chain.from_iterable(chain(tokens, marks))


class Vocabulary:
    """Numbers features from 1, and remembers the ids of the words that it has seen lately."""

    def __init__(self, features: Sequence[str], spelling: Spelling) -> None:
        self.features = features
        self.spelling = spelling
        self.ids = {feature: number for number, feature in enumerate(features, 1)}
        self._token_bytes = 4 * spelling.slots
        self._word = lru_cache(CACHED_WORDS)(lambda word: self._packed(spelling.tokens(word)))
        self._gap = lru_cache(CACHED_WORDS)(lambda gap: self._packed(_mark(gap)))

    def tokenize(self, documents: Sequence[Document]) -> Rows:
        """One row for each word, with (tokens, slots) ids."""
        packed = map(self._word, chain.from_iterable(document.words for document in documents))
        if self.spelling.marks:
            packed = map(add, packed, map(self._gap, chain.from_iterable(map(_gaps, documents))))
        words = list(packed)
        ids = np.frombuffer(bytearray().join(words), np.int32).reshape(-1, self.spelling.slots)
        return Rows(ids, np.fromiter(map(len, words), np.int64, len(words)) // self._token_bytes)

    def _packed(self, tokens: Iterable[Token]) -> bytes:
        slots, packed = self.spelling.slots, b""
        for token in tokens:
            known = array("i", [*filter(None, map(self.ids.get, token))][:slots])
            packed += known.tobytes().ljust(self._token_bytes, b"\0")  # Zero is NOTHING.
        return packed


def _gaps(document: Document) -> list[str]:
    """What follows each word, up to the next word."""
    text, ends = document.text, document.ends
    stops = [*document.starts[1:], ends[-1] + LONGEST_GAP] if ends else []
    return [text[end:stop] for end, stop in zip(ends, stops, strict=True)]


def _mark(gap: str) -> list[Token]:
    match = MARK.match(gap)
    return [(match[1],)] if match else []


def _subwords(form: str, morphemes: Sequence[str]) -> list[Token]:
    """Morphemes and character n-grams, in one token, or in several if the text has no spaces."""
    form = f" {form.lower()} "
    pairs = [*map(add, form, form[1:])]
    whole = [*morphemes, *form[1:-1], *pairs, *map(add, pairs, form[2:])]
    if len(whole) <= SUBWORD_SLOTS:
        return [whole]
    kinds, parts = (morphemes, form[1:-1], pairs, whole[1 - len(pairs) :]), -(-len(whole) // SUBWORD_SLOTS)
    return [
        [item for kind in kinds for item in kind[len(kind) * part // parts : len(kind) * (part + 1) // parts]]
        for part in range(parts)
    ]


def _without_contrast(word: Word) -> tuple[str, Sequence[str]]:
    """Read 빠른데 as 빠르고. Praise that ends in "but" mostly leads to a complaint, yet is praise."""
    if word.role != "quality" or not word.form.endswith(("데", "지만", "으나")):
        return word.form, word.tokens
    morphemes = CONTRAST.sub(" 고/EC", " ".join(word.tokens)).split()
    stems = (token.rpartition("/")[0] for token in morphemes if not token.endswith("/EP"))
    return "".join(filter(str.isalnum, stems)), morphemes


SPELLINGS = {
    "content": Spelling(lambda word: zip(word.content), slots=1, marks=False),
    "words": Spelling(lambda word: zip(word.tokens), slots=1, marks=True),
    "subwords": Spelling(lambda word: _subwords(*_without_contrast(word)), slots=SUBWORD_SLOTS, marks=False),
    "grams": Spelling(
        lambda word: _subwords(word.form, (f"<{word.role}>", *word.tokens)), slots=SUBWORD_SLOTS, marks=False
    ),
}
