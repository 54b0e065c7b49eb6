"""How right a model's labels are, and how faithful its word values."""

from dataclasses import dataclass
from typing import Any

from rich.progress import Progress

from reviewlens.errors import InputError
from reviewlens.messages import Method, ModelRef
from reviewlens.pipeline import Pipeline
from reviewlens.routing import Pipelines
from reviewlens.settings import ExplainSettings
from reviewlens.training import scores
from reviewlens.training.faithfulness import Faithfulness, faithfulness, random_values
from reviewlens.training.labelled import Files, Labelled, labelled, languages_of, table
from reviewlens.training.predictions import predict, word_values


@dataclass(frozen=True)
class Evaluation:
    """One model's figures. With many labels a review, `accuracy` asks for all of them to be right."""

    model: ModelRef
    method: Method
    reviews: int
    left_out: dict[str, int]  # Rows, by reason.
    accuracy: float
    macro_f1: float
    micro_f1: float
    classes: list[str]
    f1: list[float]  # For each class.
    confusion: list[list[int]]  # [true class][predicted class]. With many labels, it counts pairs.
    faithfulness: Faithfulness | None
    random_words: Faithfulness | None

    def summary(self) -> dict[str, Any]:
        """The figures that a bundle keeps."""
        names = "reviews", "accuracy", "macro_f1", "micro_f1"
        return {name: round(getattr(self, name), 4) for name in names}


def evaluate_files(
    files: Files, settings: ExplainSettings, sample: int, progress: Progress
) -> list[Evaluation]:
    """One evaluation for each model that the rows are routed to."""
    evaluations: list[Evaluation] = []
    for pipeline, languages in routed(files, settings):
        try:
            rows, left_out = labelled(files, pipeline.model.bundle.manifest.task, languages)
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
            by_model.setdefault(pipelines[language].model.bundle.ref, []).append(language)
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
    """Labels are scored on every row, and faithfulness on `sample` of them."""
    answers = predict(pipeline, rows, progress).answers
    classes = sorted(set[str]().union(*rows.answers, *answers))
    truth, predicted = table(rows.answers, classes), table(answers, classes)
    own = baseline = None
    if sample:
        documents, values = word_values(pipeline, rows.sample(sample), progress)
        own, baseline = (faithfulness(pipeline, documents, v) for v in (values, random_values(documents)))
    return Evaluation(
        model=pipeline.model.bundle.ref,
        method=pipeline.method,
        reviews=len(truth),
        left_out=left_out,
        accuracy=scores.accuracy(truth, predicted),
        macro_f1=scores.macro_f1(truth, predicted),
        micro_f1=scores.micro_f1(truth, predicted),
        classes=classes,
        f1=scores.label_f1(truth, predicted).tolist(),
        confusion=(truth.T.astype(float) @ predicted).astype(int).tolist(),
        faithfulness=own,
        random_words=baseline,
    )
