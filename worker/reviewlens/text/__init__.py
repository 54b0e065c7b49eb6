"""Sentences, clauses and words, with exact offsets."""

from functools import partial

from reviewlens.text.casual import read_casually
from reviewlens.text.document import Document, Word, is_legible
from reviewlens.text.english.sentences import segment_english
from reviewlens.text.korean.sentences import segment_korean
from reviewlens.text.language import language_of
from reviewlens.text.pieces import pieces

__all__ = ["Document", "Word", "is_legible", "language_of", "pieces", "segment"]


def segment(text: str, language: str, *, casual: bool = False) -> Document:
    """Cut a text into words. Any language other than Korean is cut like English. See also `casual.py`."""
    cut = segment_korean if language == "ko" else partial(segment_english, language=language)
    return read_casually(text, cut) if casual else cut(text)
