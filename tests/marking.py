"""Marks written into a text, as [opinion|+aspect|topic]."""

import re

from reviewlens.files.marks import marks_of

MARK = re.compile(r"\[([^|]+)\|([+-])(\w+)(?:\|([^]]+))?\]")


def marked_row(written):
    """The row as a file has it."""
    text, triples = MARK.sub(r"\1", written), []
    for mark in MARK.finditer(written):
        start = len(MARK.sub(r"\1", written[: mark.start()]))
        triples.append(
            {
                "opinion": [start, start + len(mark[1])],
                "polarity": "positive" if mark[2] == "+" else "negative",
                "category": mark[3],
                "aspect": mark[4] and [text.index(mark[4]), text.index(mark[4]) + len(mark[4])],
            }
        )
    return {"text": text, "triples": triples}


def marks_in(row):
    return marks_of(row["triples"], row["text"])
