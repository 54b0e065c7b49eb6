"""A file as labelled reviews, to train and to score a model."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from reviewlens.errors import InputError
from reviewlens.files.columns import Layout, listed
from reviewlens.files.formats.source import Cells
from reviewlens.files.rows import Rows, cell, text_of
from reviewlens.files.settings import FileSettings
from reviewlens.messages import Review
from reviewlens.records.values import as_id, as_language, kind_of

_ROLES = ("text", "id", "language", "label", "labels", "rating")
_WHOLE = re.compile(r"(-?\d+)[.,]0+")
_BETWEEN_LABELS = re.compile(r"""[,;|]|(?<=['"])\s+(?=['"])""")  # NumPy prints ['a' 'b'].
_RATING = re.compile(
    r"(?:rated|평점|별점)?\s*(\d{1,3}(?:[.,]\d{1,2}|\.\d+)?)"
    r"\s*(?:(?:/|out of|of)\s*[\d.]{1,4})?\s*(?:stars?|점|★)?"
)
_STARS = re.compile("([★⭐]\ufe0f?)+☆*")


@dataclass(frozen=True)
class Example:
    """A review, without its product and time, and whichever of the three its row has."""

    review: Review
    label: str | None
    labels: tuple[str, ...] | None
    rating: float | None


def read_examples(path: Path | str, settings: FileSettings | None = None) -> Iterator[Example]:
    """Every row, labelled or not. The file is read whole, so any error comes before the first example."""
    rows = Rows(Path(path), settings or FileSettings(), _ROLES)
    examples = list(rows.converted(_example))
    if examples and not rows.found.keys() & {"label", "labels", "rating"}:
        raise InputError(
            f"{rows.name}: there is no column of labels or ratings; its columns are "
            f"{listed(rows.column_names)}. Pass --label-column, --labels-column or --rating-column."
        )
    return iter(examples)


def _example(number: int, cells: Cells, layout: Layout) -> Example:
    review_id = as_id(cell(cells, layout, "id"), layout.get("id", ""))
    language = as_language(cell(cells, layout, "language"), layout.get("language", ""))
    review = Review(number if review_id is None else review_id, text_of(cells, layout), language=language)
    label, rating = cell(cells, layout, "label"), _rating(cell(cells, layout, "rating"))
    if type(label) is list:
        return Example(review, None, _labels(label), rating)
    labels = _labels(cell(cells, layout, "labels")) if "labels" in layout else None
    return Example(review, None if label is None else _label(label), labels, rating)


def _label(value: object) -> str:
    """One spelling for 1, 1.0 and "1"."""
    if type(value) not in (str, int, float, bool):
        raise InputError(f"A label is {kind_of(value)}, but must be a name or a number.")
    name = str(value).strip()
    if name.lower() in ("true", "false"):
        return name.lower()
    return whole[1] if (whole := _WHOLE.fullmatch(name)) else name


def _labels(value: object) -> tuple[str, ...]:
    if type(value) is str:
        value = [name.strip().strip("'\"") for name in _BETWEEN_LABELS.split(value.strip("[]{}"))]
    items = value if type(value) is list else [value]
    return tuple(dict.fromkeys(_label(item) for item in items if item not in (None, "")))


def _rating(value: object) -> float | None:
    if value is None:
        return None
    if type(value) is int or type(value) is float:
        return float(value)
    spelled = " ".join(str(value)[:60].lower().split())
    if number := _RATING.fullmatch(spelled):
        return float(number[1].replace(",", "."))
    if _STARS.fullmatch(spelled):
        return float(spelled.count("★") + spelled.count("⭐"))
    raise InputError(f"{spelled[:40]!r} is not a rating. --rating-column names another column, or `none`.")
