"""What a reader sees in a raw text, and where each visible character came from."""

import html
import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate

import regex

# Only HTML's own names count, so that "<Up>" and "size <M" stay text.
_BLOCK_TAGS = "blockquote|br|div|h[1-6]|hr|li|ol|p|pre|table|tbody|td|th|thead|tr|ul|body|html"
_INLINE_TAGS = (
    "a|b|big|center|code|del|em|font|i|img|input|ins|mark|s|script|small|span|strike|strong|sub|sup|u"
)
_ATTRIBUTE = r"""\s{1,9}[\w:-]{1,40}=(?:"[^"<>]{0,2000}"|'[^'<>]{0,2000}'|[^\s"'<>]{1,2000})"""
_TAG = rf"</?(?i:{_BLOCK_TAGS}|{_INLINE_TAGS})(?:{_ATTRIBUTE}){{0,20}}+\s{{0,9}}/?(?=>)"
_ENTITY = r"&(?:amp|lt|gt|quot|apos|nbsp|hellip|[mn]dash|[lr][sd]quo|[a-zA-Z](?:acute|grave|uml|tilde)"
_ENTITY += r"|#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6})(?=;)"
_FLAG = r"\p{RI}\p{RI}(?=\p{RI})"  # \X alone would count back through a row of flags for each one.
_CELL = regex.compile(rf"{_FLAG}|(?:{_TAG}|{_ENTITY})?\X")
_BLOCK = re.compile(rf"</?(?:{_BLOCK_TAGS})\b", re.IGNORECASE)

# Anything but characters that always stand for themselves, one to a grapheme.
_UNUSUAL = re.compile(r"[^\n -%'-;=-~가-힣ㄱ-ㅣ¡-¬®-ÿ‐-‧←-⇿■-◿★☆♡♥♪]")
_LINE_BREAK = re.compile(r"[\n-\r\x85\u2028\u2029]")
_BLANK = re.compile(r"[\s\x00-\x1f\x7f-\x9f\u200b\u2060\u3164\ud800-\udfff\ufeff]")
_LOOKALIKE = re.compile(r"[\ufb00-\ufb06\uff01-\uff5e]")  # Ligatures, and full-width ASCII.
_LONGEST_GRAPHEME = 32  # Normalising a longer pile of accents takes quadratic time.


def visible(text: str) -> str:
    """The text in NFC, with entities decoded, and a space or a line break for each tag or control code."""
    return "".join(map(_shown, _CELL.findall(text))) if _UNUSUAL.search(text) else text


def outline(text: str) -> tuple[str, Sequence[int]]:
    """One character for each visible grapheme, and each one's offset in `text`, then the length of `text`.

    However the outline is cut, the cut falls between two graphemes of the raw text, and outside any tag.
    """
    if not _UNUSUAL.search(text):
        return text, range(len(text) + 1)
    cells = _CELL.findall(text)
    return "".join([shown[0] for shown in map(_shown, cells)]), [0, *accumulate(map(len, cells))]


def _shown(cell: str) -> str:
    return _show(cell[:_LONGEST_GRAPHEME]) if len(cell) > 1 else _show(cell)


@lru_cache(maxsize=1 << 14)
def _show(cell: str) -> str:
    if cell[0] == "<" and cell[1:2].isascii() and len(cell) > 1:
        return "\n" if _BLOCK.match(cell) else " "
    cell = html.unescape(cell) or " "
    if _BLANK.match(cell):
        return "\n" if _LINE_BREAK.match(cell) else " "
    return unicodedata.normalize("NFKC" if _LOOKALIKE.match(cell) else "NFC", cell)
