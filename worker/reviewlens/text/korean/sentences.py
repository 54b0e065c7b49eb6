"""Korean sentences, clauses and words, from one pass of MeCab."""

import re
from bisect import bisect_left
from collections.abc import Sequence

from reviewlens.text.document import CLAUSE_END, NOTHING, SENTENCE_END, Document, run_lengths
from reviewlens.text.korean.morphemes import parse
from reviewlens.text.korean.words import read_run
from reviewlens.text.visible import outline

# MeCab takes quadratic time on an unbroken run, and cannot read the word that comes straight after ㅠㅠ.
_RUN = re.compile(r"(?=\S)[^\sㄱ-ㅣ]{0,100}+(?:[ㄱ-ㅣ][^\s가-힣]{0,30})?")
_QUOTATION = re.compile(
    r"""("[^"\n]{1,200}"|'[^'\n]{1,200}'|[“‘「『(\[][^“”‘’「」『』()\[\]\n]{1,200}[”’」』)\]]|[?!](?= ?라))"""
    r"""( ?(?:이?라[고는며면]|하[고는며면더]|[했한할싶])|[가-힣])?"""
)
_JOINS_BACK = {"auxiliary", "conjunction", "emoticon"}


def segment_korean(text: str) -> Document:
    """Cut a text at its spaces, its punctuation and the endings of its clauses."""
    shown, origins = outline(text)
    runs = _RUN.findall(shown)
    words, starts, ends = [], [], []
    breaks = [NOTHING]  # What comes before each word, and then what follows the last.
    position, settled, has_lines = 0, True, "\n" in shown
    # A writer who uses full stops seldom ends a sentence on a bare 다, 듯 or ㅁ.
    punctuates = "다." in shown or "요." in shown
    for run, output in zip(runs, parse(runs), strict=True):
        previous, position = position, shown.find(run, position)
        leading, placed = read_run(output)
        # A line that stops at a particle has been wrapped. Any other ends a sentence.
        if has_lines and shown.count("\n", previous, position) > (settled and not breaks[-1]):
            leading = SENTENCE_END
        if leading:
            breaks[-1], settled = max(breaks[-1], leading), True
        for word, start, end, follows, settles in placed:
            if word.role in _JOINS_BACK:
                if word.role == "conjunction":
                    breaks[-1] = breaks[-1] or CLAUSE_END
                elif word.role == "emoticon":
                    breaks[-1], follows = NOTHING, max(follows, breaks[-1])
                elif not settled:  # 쓰고 있어요, 좋다 싶어서
                    breaks[-1] = NOTHING
            elif punctuates and not settled and breaks[-1]:
                breaks[-1] = CLAUSE_END
            words.append(word)
            starts.append(origins[position + start])
            ends.append(origins[position + end])
            breaks.append(follows)
            settled = settles
        position += len(run)
    _keep_quotations_whole(shown, origins, starts, breaks)
    return Document(text, "ko", words, starts, ends, *run_lengths(breaks[1:]))


def _keep_quotations_whole(shown: str, origins: Sequence[int], starts: list[int], breaks: list[int]) -> None:
    """No sentence ends inside quotes or brackets, nor at their close if the sentence goes on to cite them.

    A remark in brackets stays with the sentence that it follows, unless it is set apart as one of its own.
    """
    for quotation in _QUOTATION.finditer(shown):
        first, last = (bisect_left(starts, origins[edge]) for edge in quotation.span(1))
        for index in range(first + 1, last + bool(quotation[2])):
            breaks[index] = min(breaks[index], CLAUSE_END)
        if (
            quotation[1][0] in "(["
            and 0 < first < last
            and breaks[first] == SENTENCE_END
            and not quotation[2]
        ):
            before = shown[quotation.start() - 1]
            if before != "\n" and not (before == " " and breaks[last] == SENTENCE_END):
                breaks[first], breaks[last] = CLAUSE_END, SENTENCE_END
