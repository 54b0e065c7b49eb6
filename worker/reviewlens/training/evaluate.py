"""How right a model's labels are, and how faithful its word values."""

from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
from rich.progress import Progress

from reviewlens.errors import InputError
from reviewlens.messages import NEGATIVE, POSITIVE, Method, ModelRef
from reviewlens.pipeline import Pipeline
from reviewlens.routing import Pipelines
from reviewlens.settings import ExplainSettings
from reviewlens.training import scores
from reviewlens.training.faithfulness import Faithfulness, faithfulness, random_values
from reviewlens.training.labelled import Files, Labelled, labelled, languages_of, table
from reviewlens.training.marks import MarkScores, all_praise, mark_scores
from reviewlens.training.predictions import EXPLAINED_AT_ONCE, Predictions, batches, predict, word_values


@dataclass(frozen=True)
class Evaluation:
    """One model's figures. With many labels a review, `accuracy` asks for all of them to be right."""

    model: ModelRef
    method: Method
    reviews: int
    left_out: dict[str, int]  # Rows, by reason.
    accuracy: float | None  # These three are None if the rows have marks alone.
    macro_f1: float | None
    micro_f1: float | None
    sign_accuracy: float | None  # Sentiment: of the score's sign, on the positive and negative rows.
    classes: list[str]
    f1: list[float]  # For each class.
    confusion: list[list[int]]  # [true class][predicted class]. With many labels, it counts pairs.
    faithfulness: Faithfulness | None
    random_words: Faithfulness | None
    marks: MarkScores | None  # Of the highlights, on the rows that have marks.
    every_word: MarkScores | None  # The same, with every word highlighted as praise.

    def summary(self) -> dict[str, Any]:
        """The figures that a bundle keeps."""
        names = "reviews", "accuracy", "macro_f1", "micro_f1"
        figures = {name: round(value, 4) for name in names if (value := getattr(self, name)) is not None}
        return figures | ({"marks": asdict(self.marks)} if self.marks else {})


def evaluate_files(
    files: Files, settings: ExplainSettings, sample: int, progress: Progress
) -> list[Evaluation]:
    """One evaluation for each model that the rows are routed to."""
    evaluations: list[Evaluation] = []
    for pipeline, languages in routed(files, settings):
        try:
            task = pipeline.model.bundle.manifest.task
            rows, left_out = labelled(
                files, task, languages, casual=pipeline.casual, marked=task == "sentiment"
            )
        except InputError:
            if not evaluations:
                raise
            continue  # The first evaluation has counted these rows as left out.
        evaluations.append(evaluate(pipeline, rows, left_out, sample, progress))
    return evaluations


def routed(files: Files, settings: ExplainSettings) -> list[tuple[Pipeline, list[str]]]:
    """Each model that would get some of the rows, with its languages. The one that gets most comes first."""
    pipelines, present = Pipelines(settings), languages_of(files)
    by_model: dict[ModelRef, list[str]] = {}
    for language, _ in present.most_common():
        if language in pipelines:
            by_model.setdefault(pipelines[language].ref, []).append(language)
    if not present:
        raise InputError("No row has any words.")
    if not by_model:
        raise InputError(
            f"No row is in a language that has a model ({', '.join(pipelines)}). Use --model LANGUAGE=MODEL."
        )
    return [(pipelines[languages[0]], languages) for languages in by_model.values()]


def evaluate(
    pipeline: Pipeline, rows: Labelled, left_out: dict[str, int], sample: int, progress: Progress
) -> Evaluation:
    """Labels and marks are scored on every row that has them, and faithfulness on `sample` rows."""
    task = pipeline.model.bundle.manifest.task
    answered = rows.where(np.array([task == "multilabel" or bool(answer) for answer in rows.answers]))
    predictions = predict(pipeline, answered, progress) if answered.answers else None
    answers = predictions.answers if predictions else []
    marks, every_word = _against_marks(pipeline, rows, progress)
    classes = sorted(set[str]().union(*answered.answers, *answers))
    truth, predicted = table(answered.answers, classes), table(answers, classes)
    own = baseline = None
    if sample:
        documents, values = word_values(pipeline, rows.sample(sample), progress)
        own, baseline = (faithfulness(pipeline, documents, v) for v in (values, random_values(documents)))
    return Evaluation(
        model=pipeline.ref,
        method=pipeline.method,
        reviews=len(rows.answers),
        left_out=left_out,
        accuracy=scores.accuracy(truth, predicted) if answers else None,
        macro_f1=scores.macro_f1(truth, predicted) if answers else None,
        micro_f1=scores.micro_f1(truth, predicted) if answers else None,
        sign_accuracy=_sign_accuracy(answered, predictions) if predictions and task == "sentiment" else None,
        classes=classes,
        f1=scores.label_f1(truth, predicted).tolist(),
        confusion=(truth.T.astype(float) @ predicted).astype(int).tolist(),
        faithfulness=own,
        random_words=baseline,
        marks=marks,
        every_word=every_word,
    )


def _sign_accuracy(rows: Labelled, predictions: Predictions) -> float | None:
    signs = np.array([(answer == (POSITIVE,)) - (answer == (NEGATIVE,)) for answer in rows.answers])
    return float((signs * predictions.scores > 0)[signs != 0].mean()) if signs.any() else None


def _against_marks(
    pipeline: Pipeline, rows: Labelled, progress: Progress
) -> tuple[MarkScores | None, MarkScores | None]:
    marked = rows.where(np.array([marks is not None for marks in rows.marks]))
    if not marked.documents or pipeline.model.bundle.manifest.task != "sentiment":
        return None, None
    texts, marks = [document.text for document in marked.documents], [own or () for own in marked.marks]
    parts = batches(marked.documents, EXPLAINED_AT_ONCE, progress, "Highlighting")
    shown = [one for part in parts for one in pipeline.explain(part).marked]
    return mark_scores(texts, marks, shown), mark_scores(texts, marks, map(all_praise, texts))
