"""What a Hugging Face `config.json` says that a classifier is for."""

import re
from pathlib import Path
from typing import Any

import orjson

from reviewlens.errors import ModelError
from reviewlens.models.bundle import Family, Manifest, Task, Thresholds

SIDE_FILES = [
    "config.json",
    "tokenizer.json",
    "tokenizer_config.json",
    "vocab.txt",
    "vocab.json",
    "merges.txt",
]
# A model with two labels is far surer than one that knows of neutral, so its words need a higher floor.
TWO_LABELS = Thresholds(positive=0.25, negative=-0.25, highlight=1.4)
MORE_LABELS = Thresholds(positive=0.25, negative=-0.25, highlight=0.6)
POLARITIES = {
    -1: re.compile(r"(very )?(neg|negative)|부정|[12] stars?"),
    0: re.compile(r"neu|neutral|mixed|중립|3 stars"),
    1: re.compile(r"(very )?(pos|positive)|긍정|[45] stars"),
}


def read_json(path: Path) -> dict[str, Any]:
    """An absent file reads as empty."""
    try:
        content = orjson.loads(path.read_text("utf-8-sig")) if path.exists() else {}
    except ValueError as error:
        raise ModelError(f"{path} is not JSON: {error}") from error
    if not isinstance(content, dict):
        raise ModelError(f"{path} is not a JSON object.")
    return content


def describe(
    name: str, family: Family, config: dict[str, Any], outputs: int, languages: tuple[str, ...]
) -> Manifest:
    """A model is a sentiment model if its labels say so. LABEL_0 and LABEL_1 could be either way round."""
    if outputs < 2 or config.get("problem_type") == "regression":
        raise ModelError(
            f"{name} is a regression model. A classifier has a logit for each of two or more labels."
        )
    names = config.get("id2label") or {str(index): f"LABEL_{index}" for index in range(outputs)}
    if set(names) != set(map(str, range(outputs))):
        raise ModelError(f"{name} has {outputs} logits, but id2label in its config.json names {len(names)}.")
    labels = tuple(str(names[str(index)]) for index in range(outputs))
    polarity = (
        () if (many := config.get("problem_type") == "multi_label_classification") else _polarity(labels)
    )
    task: Task = "multilabel" if many else "sentiment" if polarity else "multiclass"
    return Manifest(
        name,
        family,
        task,
        labels,
        languages,
        polarity,
        thresholds=TWO_LABELS if outputs == 2 else MORE_LABELS,
    )


def _polarity(labels: tuple[str, ...]) -> tuple[int, ...]:
    names = [label.lower().replace("_", " ") for label in labels]
    signs = tuple(sign for name in names for sign, pattern in POLARITIES.items() if pattern.fullmatch(name))
    return signs if len(signs) == len(labels) and {-1, 1} <= set(signs) else ()
