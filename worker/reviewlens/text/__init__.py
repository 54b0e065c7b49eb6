"""Sentences, clauses and words, with exact offsets."""

from reviewlens.text.document import Document, Word
from reviewlens.text.english.sentences import segment_english
from reviewlens.text.korean.sentences import segment_korean
from reviewlens.text.language import language_of
from reviewlens.text.pieces import pieces

__all__ = ["Document", "Word", "language_of", "pieces", "segment"]


def segment(text: str, language: str) -> Document:
    """Cut a text into words. Any language other than Korean is cut like English."""
    return segment_korean(text) if language == "ko" else segment_english(text, language)
