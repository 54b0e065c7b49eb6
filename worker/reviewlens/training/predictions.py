"""What `explain` would say of many documents, at no more cost than is needed."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from rich.progress import Progress

from reviewlens.arrays import FloatArray
from reviewlens.errors import InputError
from reviewlens.pipeline import Pipeline
from reviewlens.text import Document
from reviewlens.training.answers import Answer
from reviewlens.training.labelled import Labelled

LABELLED_AT_ONCE, EXPLAINED_AT_ONCE = 256, 32


@dataclass(frozen=True)
class Predictions:
    """The labels, and what they were decided from."""

    answers: list[Answer]
    scores: FloatArray  # (reviews,)
    probabilities: FloatArray  # (reviews, the judge's classes)


def predict(pipeline: Pipeline, rows: Labelled, progress: Progress) -> Predictions:
    """Words get values only if the label depends on them. Raises if the rows have a class that is foreign."""
    manifest, classes = pipeline.model.bundle.manifest, pipeline.judge.classes
    if manifest.task != "sentiment" and (foreign := set().union(*rows.answers) - set(classes)):
        raise InputError(f"{manifest.name} has no class {min(foreign)[:40]!r}. It has {', '.join(classes)}.")
    verdicts = [
        pipeline.judge.decide(pipeline.logits(batch))
        if manifest.thresholds.relevance is None
        else pipeline.explain(batch).verdicts
        for batch in batches(rows.documents, LABELLED_AT_ONCE, progress, "Labelling")
    ]
    answers = [answer for batch in verdicts for answer in batch.predictions]
    scores = np.concatenate([batch.scores[:, 0] for batch in verdicts])
    return Predictions(answers, scores, np.concatenate([batch.probabilities for batch in verdicts]))


def word_values(
    pipeline: Pipeline, documents: Sequence[Document], progress: Progress
) -> tuple[list[Document], FloatArray]:
    """The documents as far as they were explained, and the values of their words, end to end."""
    found = [
        pipeline.explain(batch) for batch in batches(documents, EXPLAINED_AT_ONCE, progress, "Explaining")
    ]
    explained = [document for batch in found for document in batch.documents]
    return explained, np.concatenate([batch.attribution.values[:, 0] for batch in found])


def batches(
    documents: Sequence[Document], size: int, progress: Progress, title: str
) -> Iterator[Sequence[Document]]:
    bar = progress.add_task(title, total=len(documents))
    for start in range(0, len(documents), size):
        yield documents[start : start + size]
        progress.advance(bar, size)
    progress.remove_task(bar)
