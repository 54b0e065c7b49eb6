"""The casual reading of a text, which taggers get: emoji are words, and spellings are made plain.

Other models were trained without it, and would give other scores with it.
"""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Callable
from functools import lru_cache
from itertools import accumulate

import regex
from msgspec.structs import replace

from reviewlens.text.document import CLAUSE_END, NOTHING, SENTENCE_END, Document, Word, run_lengths
from reviewlens.text.english.words import plain_word
from reviewlens.text.visible import outline

_STARS = "★⭐🌟"
_EMOTICONS = {")": "🙂", "D": "😀", "(": "🙁", "3": "❤"}  # By their last character.
_SYMBOL = regex.compile(
    rf"(?P<stars>[{_STARS}](?: ?[{_STARS}☆]){{1,9}})"
    r"|(?P<emoji>[[\p{Extended_Pictographic}♡★]--[©®™‼⁉↔-↪▪-◾]])(?: ?(?P=emoji))*"
    r"|(?<![^\s.!])(?:[:;=]-?(?:\)+|\(+|D)|<3)(?![^\s.!,])",
    regex.V1,
)
_MAY_BE_A_SYMBOL = re.compile(r"[\u2190-\u2bff\u3030-\u303d\U0001f000-\U0001faff]|&#|[:;=]-?[()D]|<3")
_APOSTROPHE = re.compile("[´‘ʼ′](?<=[A-Za-z].)(?=[A-Za-z])")
_MAY_BE_EITHER = re.compile(r"[:;=<´ʼ\u2018-\u303d\U0001f000-\U0001faff]")  # One class is a quick search.

Placed = tuple[int, int, Word]


def read_casually(text: str, segment: Callable[[str], Document]) -> Document:
    """`segment` cuts a copy of the text, of the same length, from which the symbols are blanked out."""
    if not _MAY_BE_EITHER.search(text):
        return _plainly_spelled(segment(text))
    symbols = _symbols(text) if _MAY_BE_A_SYMBOL.search(text) else []
    parts, position = [], 0
    for start, end, _ in symbols:
        parts += [text[position:start], " " * (end - start)]
        position = end
    cut = segment(_APOSTROPHE.sub("'", "".join([*parts, text[position:]])))
    document = replace(_plainly_spelled(cut), text=text)
    return _with_symbols(document, symbols) if symbols else document


def _plainly_spelled(document: Document) -> Document:
    return (
        document if document.language == "ko" else replace(document, words=[*map(plain_word, document.words)])
    )


def _symbols(text: str) -> list[Placed]:
    """A row of stars, or of one emoji, is one word."""
    shown, origins = outline(text)
    found = []
    for match in _SYMBOL.finditer(shown):
        if match["stars"]:
            word = _rating(sum(map(match[0].count, _STARS)))
        else:
            word = _emoji(match["emoji"] or _EMOTICONS[match[0][-1]])
        found.append((origins[match.start()], origins[match.end()], word))
    return found


@lru_cache(maxsize=1 << 12)
def _emoji(character: str) -> Word:
    """Its tokens are the words of its name, so that a model can make something of one that it never saw."""
    name = tuple(unicodedata.name(character, "emoji").lower().split())
    return Word(character, name, name, "emoji", "", character, "")


@lru_cache
def _rating(stars: int) -> Word:
    name = f"{stars}", "stars"
    return Word("★" * stars, name, name, "emoji", "", f"{stars} star", "")


def _with_symbols(document: Document, symbols: list[Placed]) -> Document:
    """Each symbol joins the clause of the word before it."""
    breaks = [NOTHING] * len(document.words)
    for follows, lengths in (CLAUSE_END, document.clause_lengths), (SENTENCE_END, document.sentence_lengths):
        for end in accumulate(lengths):
            breaks[end - 1] = follows
    rows = list(zip(document.starts, document.ends, document.words, breaks, strict=True))
    for earlier, (start, end, word) in enumerate(symbols):
        at, follows = bisect_left(document.starts, start) + earlier, NOTHING
        if at:
            follows, rows[at - 1] = rows[at - 1][3], (*rows[at - 1][:3], NOTHING)
        rows.insert(at, (start, end, word, follows))
    starts, ends, words, breaks = map(list, zip(*rows, strict=True))
    return Document(document.text, document.language, words, starts, ends, *run_lengths(breaks))
