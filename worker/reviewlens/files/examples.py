"""A file as labelled reviews, to train and to score a model."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from reviewlens.errors import InputError
from reviewlens.files.cells import cell, id_of, language_of, text_of, whole
from reviewlens.files.columns import Layout, listed
from reviewlens.files.formats.source import Cells
from reviewlens.files.marks import Mark, marks_of
from reviewlens.files.rows import Rows
from reviewlens.files.settings import FileSettings
from reviewlens.messages import Review
from reviewlens.records.values import kind_of

_ROLES = ("text", "id", "language", "label", "labels", "rating", "marks")
_PRINTED_LIST = re.compile(r"""\[(['"].*['"])?\]""")
_BETWEEN_LABELS = re.compile(r"""[,;|]|(?<=['"\d])\s+(?=['"\d])""")  # NumPy prints ['a' 'b'] and [3 14].
_RATING = re.compile(
    r"(?:rated|평점|별점)?\s*(-?\d{1,3}(?:,\d\d?|\.\d+)?(?:e[+-]0\d)?)"
    r"\s*(?:(?:/|out of|of)\s*[\d.]{1,4})?\s*(?:stars?|점|★)?"
)
_STARS = re.compile("([★⭐]\ufe0f?)+☆*")


@dataclass(frozen=True)
class Example:
    """A review, without its product and time, and whichever answers its row has."""

    review: Review
    label: str | None
    labels: tuple[str, ...] | None
    rating: float | None
    marks: tuple[Mark, ...] | None = None  # Empty if it was read, and holds no opinion.


def read_examples(
    path: Path | str, settings: FileSettings | None = None, *, needs_answers: bool = True
) -> Iterator[Example]:
    """Every row, labelled or not. The file is read whole, so any error comes before the first example."""
    rows = Rows(Path(path), settings or FileSettings(), _ROLES)
    examples = list(rows.converted(partial(_example, is_json=rows.source.is_json)))
    if examples and needs_answers and not rows.found.keys() & {"label", "labels", "rating", "marks"}:
        raise InputError(
            f"{rows.name}: there is no column of labels or ratings; its columns are "
            f"{listed(rows.column_names)}. Pass --label-column, --labels-column or --rating-column."
        )
    usual = _usual_spellings(examples)
    if not (odd := [name for name in usual if name != usual[name]]):
        return iter(examples)
    rows.note(f"read the labels {listed(odd)} as {listed(usual[name] for name in odd)}.")
    return (
        replace(
            example,
            label=example.label and usual[example.label],
            labels=example.labels and tuple(dict.fromkeys(usual[name] for name in example.labels)),
        )
        for example in examples
    )


def _example(number: int, cells: Cells, layout: Layout, is_json: bool) -> Example:
    review_id = id_of(cells, layout, "id", is_json)
    language = language_of(cells, layout)
    review = Review(
        number if review_id is None else review_id, text_of(cells, layout, is_json), language=language
    )
    label, rating = cell(cells, layout, "label"), _rating(cell(cells, layout, "rating"))
    marks = marks_of(cell(cells, layout, "marks"), review.text)
    if type(label) is list or (type(label) is str and _PRINTED_LIST.fullmatch(label)):
        return Example(review, None, _labels(label), rating, marks)
    labels = _labels(cell(cells, layout, "labels")) if "labels" in layout else None
    return Example(review, None if label is None else _label(label), labels, rating, marks)


def _usual_spellings(examples: list[Example]) -> dict[str, str]:
    """Each label's commonest spelling, or "Positive" and "positive." would be classes beside "positive"."""
    counts = Counter(name for e in examples for name in (e.label, *(e.labels or ())) if name)
    first: dict[str, str] = {}
    return {
        name: first.setdefault(unicodedata.normalize("NFKC", name).casefold().rstrip("."), name)
        for name, _ in counts.most_common()
    }


def _label(value: object) -> str:
    """One spelling for 1, 1.0 and "1", and for true and TRUE."""
    if type(value) not in (str, int, float, bool):
        raise InputError(f"A label is {kind_of(value)}, but must be a name or a number.")
    name = unicodedata.normalize("NFC", str(value).strip())
    return name.lower() if name.lower() in ("true", "false") else whole(name)


def _labels(value: object) -> tuple[str, ...]:
    if type(value) is str:
        value = [name.strip().strip("'\"") for name in _BETWEEN_LABELS.split(value.strip("[]{}"))]
    items = value if type(value) is list else [value]
    return tuple(dict.fromkeys(filter(None, (_label(item) for item in items if item is not None))))


def _rating(value: object) -> float | None:
    if value is None:
        return None
    spelled = " ".join(str(value)[:60].lower().split())
    if number := _RATING.fullmatch(spelled):
        return float(number[1].replace(",", "."))
    if _STARS.fullmatch(spelled):
        return float(spelled.count("★") + spelled.count("⭐"))
    raise InputError(f"{spelled[:40]!r} is not a rating. --rating-column names another column, or `none`.")
