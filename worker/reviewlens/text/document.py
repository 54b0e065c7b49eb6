"""A text cut into sentences and words."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True, eq=False)
class Word:
    """What one spelling means. Languages cache these, so a Word holds no position and hashes by identity."""

    form: str  # NFC, without the punctuation around it.
    tokens: tuple[str, ...]  # Korean: every morpheme, as "좋/VA". English: the lower-case word.
    content: tuple[str, ...]  # The tokens less stop tags.


@dataclass(frozen=True, slots=True)
class Document:
    """A text and its words. Offsets are code points into `text`."""

    text: str
    language: str
    words: list[Word]
    starts: list[int]
    ends: list[int]
    sentence_lengths: list[int]  # Words in each sentence: none is 0, and they add up to len(words).

    def head(self, words: int) -> "Document":
        """The same text, with its first `words` words only."""
        lengths, left = [], words
        for length in self.sentence_lengths:
            if left > 0:
                lengths.append(min(length, left))
            left -= length
        return Document(
            self.text, self.language, self.words[:words], self.starts[:words], self.ends[:words], lengths
        )
