"""A file as reviews."""

import shlex
from collections.abc import Iterator
from pathlib import Path

from reviewlens.errors import InputError
from reviewlens.files.cells import cell, id_of, language_of, text_of
from reviewlens.files.columns import Layout
from reviewlens.files.dates import Dates
from reviewlens.files.formats.source import Cells
from reviewlens.files.ids import CounterCheck, MadeIds, RepeatCheck
from reviewlens.files.rows import Rows
from reviewlens.files.settings import FileSettings
from reviewlens.messages import Id, Review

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
        self._publishing = publishing
        self.count = None if self._rows.source.is_pipe else self._check()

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

    def _check(self) -> int:
        rows, repeats, counter = self._rows, RepeatCheck(), CounterCheck()
        is_guessed = "id" not in rows.columns.named

        def check(number: int, cells: Cells, layout: Layout) -> None:
            review_id, text, product, _ = self._fields(cells, layout)
            if (when := cell(cells, layout, "timestamp")) is not None:
                self._dates.learn(when, number)
            self._made_ids.add(text, product)
            if review_id is not None and is_guessed:
                counter.add(review_id)
                if not self._is_message(layout):
                    repeats.add(review_id, text, product)

        count = sum(1 for _ in rows.converted(check))
        with rows.naming_the_file():
            self._dates.settle(rows.source.unit)
            self._judge_ids(repeats, counter)
        return count

    def _judge_ids(self, repeats: RepeatCheck, counter: CounterCheck) -> None:
        """Pass over a column that is plainly no id. Never publish under one that is in doubt."""
        column = self._rows.found.get("id", "")
        if self._publishing and self._rows.found and not column:
            self._rows.note(
                "ids are made from the whole file. Changed and sent again, all of it counts as new."
            )
        ids, reviews = repeats.counts()
        shared = f"has {ids:,} values for {reviews:,} different reviews"
        if ids and (repeats.all_are_products or 2 * ids < reviews):
            self._keeps_ids = False
            cause = "is the same as the product" if repeats.all_are_products else shared
            self._rows.note(f'"{column}" {cause}, so ids are made instead. --id-column overrides this.')
            return
        if ids < reviews:
            doubt = f"{shared}, and a review replaces an earlier one with its id"
        elif self._publishing and counter.counts_rows:
            doubt = "counts the rows, so these reviews replace those of any other file that does"
        else:
            return
        message = (
            f'"{column}" {doubt}. Pass --id-column {shlex.quote(column)} if that is right, '
            "or --id-column none to have ids made."
        )
        if self._publishing and not self._is_message(self._rows.found):
            raise InputError(message)
        self._rows.note(message)

    def _is_message(self, layout: Layout) -> bool:
        """In the input topic's own form, the id is the review's by contract."""
        return self._rows.source.is_json and layout.get("id") == "id" and layout.get("text") == "text"

    def _fields(self, cells: Cells, layout: Layout) -> tuple[Id | None, str, Id | None, str | None]:
        is_json = self._rows.source.is_json
        product = id_of(cells, layout, "product", is_json)
        return (
            id_of(cells, layout, "id", is_json),
            text_of(cells, layout, is_json),
            self._default_product if product is None else product,
            language_of(cells, layout),
        )
