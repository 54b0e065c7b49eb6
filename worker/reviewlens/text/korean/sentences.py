"""Korean sentences, clauses and words, from one pass of MeCab."""

import re
from functools import lru_cache

from reviewlens.text.document import CLAUSE_END, NOTHING, SENTENCE_END, Document, Word, run_lengths
from reviewlens.text.korean.grammar import layouts
from reviewlens.text.korean.morphemes import morphemes, parse
from reviewlens.text.visible import outline

_RUN = re.compile(r"\S{1,100}")  # MeCab takes quadratic time on an unbroken run.


def segment_korean(text: str) -> Document:
    """Cut a text at its spaces, its punctuation and the endings of its clauses."""
    shown, origins = outline(text)
    runs = _RUN.findall(shown)
    words, starts, ends = [], [], []
    breaks: list[int] = []
    position, settled = 0, True
    for run, output in zip(runs, parse(runs), strict=True):
        previous, position = position, shown.find(run, position)
        if breaks and "\n" in shown[previous:position]:
            breaks[-1], settled = SENTENCE_END, True
        found = _words(output)
        if breaks and not found and "." in run:
            breaks[-1], settled = SENTENCE_END, True
        for word, start, end, follows, firm in found:
            if breaks:
                if not settled and word.role in ("auxiliary", "denial"):
                    breaks[-1] = NOTHING
                elif word.role == "conjunction":
                    breaks[-1] = breaks[-1] or CLAUSE_END
                elif word.role == "emoticon":
                    follows, breaks[-1] = max(follows, breaks[-1]), NOTHING
            words.append(word)
            starts.append(origins[position + start])
            ends.append(origins[position + end])
            breaks.append(follows)
            settled = firm
        position += len(run)
    return Document(text, "ko", words, starts, ends, *run_lengths(breaks))


@lru_cache(maxsize=1 << 16)
def _words(output: str) -> tuple[tuple[Word, int, int, int, bool], ...]:
    """The words in MeCab's output for one run, each with its place in the run and what follows it."""
    parts = [part for line in output.split("\n") for part in morphemes(line)]
    surfaces, stems, kinds, tokens, content = zip(*parts, strict=True)
    found = []
    for whole, span, role, topic, opinion, inflects, negated, follows, firm in layouts("".join(kinds)):
        form = "".join(surfaces[span])
        start = len("".join(surfaces[: span.start]))
        keyword = "".join(stems[opinion]) + "다" * inflects
        word = Word(
            form,
            tokens[whole],
            tuple(filter(None, content[whole])),
            role,
            "".join(stems[topic]),
            "안 " + keyword if negated and keyword else keyword,
        )
        if form:
            found.append((word, start, start + len(form), follows, firm))
    return tuple(found)
