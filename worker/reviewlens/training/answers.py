"""What a file's labels and star ratings say each review is."""

from collections.abc import Sequence

from reviewlens.errors import InputError
from reviewlens.files import Example
from reviewlens.messages import NEGATIVE, NEUTRAL, POSITIVE
from reviewlens.models.bundle import Task
from reviewlens.models.description import POLARITIES
from reviewlens.verdicts import SENTIMENTS

Answer = tuple[str, ...]  # A review's classes: exactly one, unless the task is multi-label.

NUMBERED_SENTIMENTS = [
    {"0": NEGATIVE, "1": POSITIVE},
    {"-1": NEGATIVE, "0": NEUTRAL, "1": POSITIVE},
]


def task_of(examples: Sequence[Example]) -> Task:
    """The task that the labels look like. Numbers are classes, since 1 may mean spam as well as positive."""
    if any(example.labels for example in examples):
        return "multilabel"
    return "sentiment" if all(map(_sentiment, _labels(examples))) else "multiclass"


def answers_of(examples: Sequence[Example], task: Task) -> list[Answer | None]:
    """None for a row that has no answer. Ratings count only in a file that has no labels."""
    if task == "multilabel":
        return [
            (example.label,) if example.labels is None and example.label else example.labels
            for example in examples
        ]
    labels = _labels(examples)
    if task == "multiclass":
        return [(example.label,) if example.label else None for example in examples]
    if not labels:
        return _from_stars([example.rating for example in examples])
    meanings = _meanings(labels)
    return [(meanings[example.label],) if example.label else None for example in examples]


def _labels(examples: Sequence[Example]) -> set[str]:
    return {example.label for example in examples if example.label}


def _sentiment(label: str) -> str | None:
    name = label.lower().replace("_", " ")
    return next((SENTIMENTS[sign] for sign, spelling in POLARITIES.items() if spelling.fullmatch(name)), None)


def _meanings(labels: set[str]) -> dict[str, str]:
    named = {label: sentiment for label in labels if (sentiment := _sentiment(label))}
    for meanings in (named, *NUMBERED_SENTIMENTS):
        if labels <= set(meanings):
            return meanings
    raise InputError(
        f"The label {min(labels - set(named))[:40]!r} is not a sentiment. Use positive, negative and "
        "neutral, or 1 and 0. If the column holds stars, name it with --rating-column."
    )


def _from_stars(ratings: list[float | None]) -> list[Answer | None]:
    """Out of 5, a 3 is neutral. Out of 10, which any rating above 5 implies, a 5 or a 6 is."""
    given = {rating for rating in ratings if rating is not None}
    if given and not (min(given) >= 0 and 1 < max(given) <= 10):
        raise InputError(
            f"The ratings run from {min(given):g} to {max(given):g}, but must be stars out of 5 or 10. "
            "For 1 and 0, name the column with --label-column."
        )
    least, most = (3, 3) if max(given, default=0) <= 5 else (5, 6)
    return [
        None if rating is None else (NEGATIVE if rating < least else POSITIVE if rating > most else NEUTRAL,)
        for rating in ratings
    ]
