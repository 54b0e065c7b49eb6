"""A file as reviews."""

from collections.abc import Iterator
from pathlib import Path

from reviewlens.files.columns import Layout
from reviewlens.files.dates import Dates
from reviewlens.files.formats.source import Cells
from reviewlens.files.ids import IdCheck, MadeIds
from reviewlens.files.rows import Rows, cell, text_of
from reviewlens.files.settings import FileSettings
from reviewlens.messages import Id, Review
from reviewlens.records.values import as_id, as_language

_ROLES = ("text", "id", "product", "timestamp", "language")


def read_reviews(path: Path | str, settings: FileSettings | None = None) -> Iterator[Review]:
    """A file's reviews, in order. "-" is JSON Lines on standard input."""
    return iter(ReviewFile(Path(path), settings or FileSettings()))


class ReviewFile:
    """Checks every row first, which is cheap, so that a bad one stops a job before it starts and not halfway.

    A pipe cannot be read twice. Its good rows are all given, and the error for its bad ones comes last.
    With `publishing`, ids that might replace other reviews in a topic are refused.
    """

    def __init__(self, path: Path, settings: FileSettings, *, publishing: bool = False) -> None:
        self._rows = Rows(path, settings, _ROLES)
        self._default_product = settings.default_product
        self._dates = Dates(settings)
        self._made_ids = MadeIds()
        self._keeps_ids = True
        self.count = None if self._rows.source.is_pipe else self._check(publishing)

    def __iter__(self) -> Iterator[Review]:
        is_pipe = self._rows.source.is_pipe
        place = 0

        def review(_: int, cells: Cells, layout: Layout) -> Review:
            nonlocal place
            review_id, text, product, language = self._fields(cells, layout)
            when = cell(cells, layout, "timestamp")
            timestamp = None if when is None else self._dates.read(when)
            place += 1
            if is_pipe:
                self._made_ids.add(text, product)
            if review_id is None or not self._keeps_ids:
                review_id = self._made_ids.id(place, timestamp)
            return Review(review_id, text, product, timestamp, language)

        return self._rows.converted(review, quiet=not is_pipe)

    def _check(self, publishing: bool) -> int:
        rows, ids = self._rows, IdCheck()
        is_named = "id" in rows.columns.named

        def check(number: int, cells: Cells, layout: Layout) -> None:
            review_id, text, product, _ = self._fields(cells, layout)
            if (when := cell(cells, layout, "timestamp")) is not None:
                self._dates.learn(when, number)
            self._made_ids.add(text, product)
            # In the input topic's own form, an id is the review's by contract.
            is_message = rows.source.is_json and layout.get("id") == "id" and layout.get("text") == "text"
            if review_id is not None and not (is_named or is_message):
                ids.add(review_id, text, product)

        count = sum(1 for _ in rows.converted(check))
        with rows.naming_the_file():
            self._dates.settle(rows.source.unit)
            self._keeps_ids = ids.holds_review_ids(rows.found.get("id", ""), publishing, rows.note)
        return count

    def _fields(self, cells: Cells, layout: Layout) -> tuple[Id | None, str, Id | None, str | None]:
        product = as_id(cell(cells, layout, "product"), layout.get("product", ""))
        return (
            as_id(cell(cells, layout, "id"), layout.get("id", "")),
            text_of(cells, layout),
            self._default_product if product is None else product,
            as_language(cell(cells, layout, "language"), layout.get("language", "")),
        )
