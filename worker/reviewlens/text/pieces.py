"""Words as a subword model should read them."""

import re

from reviewlens.text.document import Document
from reviewlens.text.visible import visible

_LONGEST_MARKS = 12  # A row of a thousand "!" says no more than a dozen do, and would fill the model's input.
_MARKS = re.compile(r"[\W_]*")
_SPACES = re.compile(r"\s+")


def pieces(document: Document) -> list[str]:
    """Each word with its leading space and its punctuation. Joined, they read as the visible text."""
    if not document.words:
        return []
    text = document.text
    gaps = [text[end:start] for end, start in zip(document.ends, document.starts[1:], strict=False)]
    # A document may be the head of its text, so the last word takes only the marks that come next.
    rest = _MARKS.findall(visible(text[document.ends[-1] :]))[0]
    opening = _spaced(text[: document.starts[0]]).lstrip()[-_LONGEST_MARKS:]
    result = []
    for word, gap in zip(document.words, [*gaps, rest + " "], strict=True):
        closing, following = ("", " ") if gap == " " else _share(_spaced(gap))
        spelled = f" :{' '.join(word.tokens)}:" if word.role == "emoji" else word.form
        result.append(opening + spelled + closing)
        opening = following
    return result


def _spaced(gap: str) -> str:
    return _SPACES.sub(" ", visible(gap))


def _share(gap: str) -> tuple[str, str]:
    """The marks that close the word before a gap, and the space and marks that open the word after it."""
    closing, space, opening = gap.rpartition(" ")
    if not space:
        return gap[:_LONGEST_MARKS], ""
    return closing[:_LONGEST_MARKS].rstrip(), space + opening[-_LONGEST_MARKS:]
