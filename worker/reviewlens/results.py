"""Cuts a batch's arrays into one result a review."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from reviewlens.arrays import FloatArray, IntArray, edges
from reviewlens.attribution.passages import Attribution
from reviewlens.highlight.highlighter import Marked
from reviewlens.messages import (
    LabelValues,
    Method,
    ModelRef,
    Result,
    Review,
    Sentence,
    Source,
    Span,
    Status,
    Words,
)
from reviewlens.text import Document
from reviewlens.verdicts import Verdicts

DECIMALS = 6
CLOSING_MARKS = re.compile(r"""[.!?…。~"'”’)\]]*""")

Origin = tuple[Review, Source | None]


@dataclass(frozen=True)
class Findings:
    """All that a pipeline found out about a batch, with the documents' words and passages end to end."""

    documents: Sequence[Document]
    cut_short: list[bool]  # Whether a limit left only the head of the document.
    verdicts: Verdicts
    passage_lengths: IntArray
    passage_owners: IntArray
    attribution: Attribution
    smoothed: FloatArray
    marked: list[Marked]


def results(
    origins: Sequence[Origin], findings: Findings, model: ModelRef, method: Method, multilabel: bool
) -> Iterator[Result]:
    attribution, verdicts = findings.attribution, findings.verdicts
    values, smoothed = _listed(attribution.values.T), _listed(findings.smoothed)
    scores, probabilities = _listed(verdicts.scores), _listed(verdicts.probabilities)
    spans = _spans(findings)
    sentences = [
        list(map(Sentence, *spans, own_scores, bases))
        for own_scores, bases in zip(_listed(attribution.scores.T), _listed(attribution.bases.T), strict=True)
    ]
    passage_edges = edges(np.bincount(findings.passage_owners))
    word_slices = _slices(edges(findings.passage_lengths)[passage_edges])
    evaluations = np.add.reduceat(attribution.evaluations, passage_edges[:-1]).tolist()

    for index, (words, passages) in enumerate(zip(word_slices, _slices(passage_edges), strict=True)):
        (review, source), document = origins[index], findings.documents[index]
        label, own_sentences = verdicts.labels[index], sentences[0][passages]
        columns = Words(document.starts, document.ends, values[0][words], smoothed[words])
        labels = [
            LabelValues(name, scores[index][place], sentences[place][passages], values[place][words])
            for name, place in verdicts.listed[index].items()
        ]
        highlights, keywords = findings.marked[index]
        yield Result(
            1,
            review.id,
            review.product_id,
            review.timestamp,
            review.text,
            document.language,
            "partial" if findings.cut_short[index] else "ok",
            label,
            scores[index][0],
            dict(zip(verdicts.classes, probabilities[index], strict=True)),
            highlights,
            keywords,
            own_sentences,
            columns,
            model,
            method,
            evaluations[index],
            labels if labels or multilabel else None,
            Span(0, own_sentences[-1].end) if findings.cut_short[index] else None,
            source,
        )


def unexplained(origin: Origin, language: str, status: Status) -> Result:
    """The result for a review that no model has read."""
    review, source = origin
    nothing = None, None, {}, [], [], [], Words([], [], [], []), None, None, 0  # type: ignore[var-annotated]
    return Result(
        1,
        review.id,
        review.product_id,
        review.timestamp,
        review.text,
        language,
        status,
        *nothing,
        source=source,
    )


def _spans(findings: Findings) -> tuple[list[int], list[int]]:
    """Where each passage starts and ends: at its first word, and after its last word's closing marks."""
    starts, ends = [], []
    position = 0
    for owner, length in zip(
        findings.passage_owners.tolist(), findings.passage_lengths.tolist(), strict=True
    ):
        document = findings.documents[owner]
        starts.append(document.starts[position])
        position += length
        ends.append(CLOSING_MARKS.match(document.text, document.ends[position - 1]).end())  # type: ignore[union-attr]
        position %= len(document.starts)
    return starts, ends


def _slices(positions: IntArray) -> Iterator[slice]:
    return (slice(*pair) for pair in pairwise(positions.tolist()))


def _listed(numbers: FloatArray) -> Any:
    return (numbers.astype(np.float64).round(DECIMALS) + 0.0).tolist()  # Adding zero turns -0.0 into 0.0.
