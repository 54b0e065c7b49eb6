"""What a set of rows can teach: its languages and classes, what is held out, and what each row counts."""

import random
from collections import Counter, defaultdict

import numpy as np

from reviewlens.arrays import BoolArray, FloatArray
from reviewlens.errors import InputError
from reviewlens.messages import NEGATIVE, POSITIVE
from reviewlens.models.bundle import Task
from reviewlens.training.answers import Answer
from reviewlens.training.labelled import Labelled

LEAST_LANGUAGE_SHARE = 0.1
LEAST_TEXTS, MOST_CLASSES = 20, 1000


def main_languages(counts: Counter[str]) -> tuple[str, ...]:
    """The languages that there is enough of to learn."""
    most = max(counts.values(), default=0)
    return tuple(language for language, count in counts.most_common() if count >= most * LEAST_LANGUAGE_SHARE)


def require_enough(rows: Labelled) -> None:
    if (texts := len({document.text for document in rows.documents})) < LEAST_TEXTS:
        raise InputError(f"Training needs at least {LEAST_TEXTS} different labelled reviews, not {texts}.")


def classes_of(rows: Labelled, task: Task) -> tuple[str, ...]:
    """The classes that get a logit. Neutral is a band of the sentiment score, so it gets none."""
    texts = {document.text: answer for document, answer in zip(rows.documents, rows.answers, strict=True)}
    counts = Counter(name for answer in texts.values() for name in answer)
    if task == "sentiment":
        if min(counts[NEGATIVE], counts[POSITIVE]) < 2:
            raise InputError(
                f"Training needs several reviews of each sentiment, not {counts[POSITIVE]:,} positive "
                f"and {counts[NEGATIVE]:,} negative."
            )
        return NEGATIVE, POSITIVE
    classes = set[str]().union(*rows.answers)
    if not 2 <= len(classes) <= MOST_CLASSES or max(counts.values()) < 2:
        raise InputError(
            f"Training needs 2 to {MOST_CLASSES:,} classes with several reviews each, and the {len(texts):,} "
            f"reviews have {len(classes):,}. Is --label-column the right one?"
        )
    return tuple(sorted(classes))


def hold_out(rows: Labelled, share: float, seed: int) -> BoolArray:
    """A share of each class, and never all of it. Equal texts stay on one side."""
    texts = {document.text: answer for document, answer in zip(rows.documents, rows.answers, strict=True)}
    by_class: dict[Answer, list[str]] = defaultdict(list)
    for text, answer in texts.items():
        by_class[answer[:1]].append(text)
    chooser, held = random.Random(seed), set()
    for members in by_class.values():
        held.update(chooser.sample(members, min(max(round(share * len(members)), 1), len(members) - 1)))
    if not held:
        raise InputError("No class has two reviews, so none can be held out.")
    return np.array([document.text in held for document in rows.documents])


def learnable(rows: Labelled, classes: tuple[str, ...]) -> BoolArray:
    """A neutral row teaches nothing to a model that has no logit for it."""
    return np.array([all(name in classes for name in answer) for answer in rows.answers])


def file_weights(rows: Labelled) -> FloatArray:
    """A file counts as the root of its size, so a small one is not drowned."""
    weights: FloatArray = np.bincount(rows.files)[rows.files] ** -0.5
    return weights


def balancing_weights(rows: Labelled, truth: BoolArray, task: Task) -> FloatArray:
    """The files' weights, changed so that each class counts the same."""
    weights = file_weights(rows)
    if task != "multilabel":
        classes = truth.argmax(axis=1)
        weights /= np.bincount(classes, weights)[classes]
    weights /= weights.mean()
    return weights
