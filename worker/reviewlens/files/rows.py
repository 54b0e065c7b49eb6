"""One pass over a file's rows, with an account of each row that gives nothing."""

import logging
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import TypeVar

from reviewlens.errors import InputError
from reviewlens.files.columns import Columns, Layout
from reviewlens.files.formats import open_source
from reviewlens.files.formats.source import Cells
from reviewlens.files.settings import FileSettings

T = TypeVar("T")

_LISTED_ROWS = 5

log = logging.getLogger(__name__)


class Rows:
    """A file's rows. Errors and notes get the file's name here."""

    def __init__(self, path: Path, settings: FileSettings, roles: Sequence[str]) -> None:
        self.name = "standard input" if str(path) == "-" else str(path)
        self.columns = Columns(settings, roles)
        self.found: Layout = {}
        self.column_names: dict[str, None] = {}
        self._skip_bad_rows = settings.skip_bad_rows
        # JSON rows can differ in their keys, but only in a few ways.
        self._layout = lru_cache(1024)(self._new_layout)
        with self.naming_the_file():
            self.source = open_source(path, settings, self.columns)
        for note in self.source.notes:
            self.note(note)

    def note(self, message: str) -> None:
        """Tell the user. With no logging set up, this prints to standard error."""
        log.warning("%s: %s", self.name, message)

    def converted(self, convert: Callable[[int, Cells, Layout], T], *, quiet: bool = False) -> Iterator[T]:
        """Every good row, and at the end an error for the bad ones. A quiet pass repeats an earlier one."""
        good = bad = empty = 0
        listed: list[str] = []
        with self.naming_the_file():
            for number, cells in self.source.rows():
                if cells is None:
                    empty += 1
                    continue
                try:
                    if isinstance(cells, InputError):
                        raise cells
                    value = convert(number, cells, self._checked_layout(cells))
                except InputError as error:
                    bad += 1
                    problem = f"{self.source.unit} {number}: {str(error)[:1].upper()}{str(error)[1:]}"
                    if not quiet and (self._skip_bad_rows or self.source.is_pipe):
                        self.note(f"skipped {problem}")
                    if bad <= _LISTED_ROWS:
                        listed.append(problem)
                    elif self.source.is_pipe and not (good or self._skip_bad_rows):
                        break  # It is some other format.
                else:
                    good += 1
                    yield value
            if not quiet:
                self._account(good, bad, empty, listed)

    @contextmanager
    def naming_the_file(self) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            raise InputError(f"{self.name}: {error}") from None
        except (OSError, EOFError, zlib.error) as error:
            raise InputError(f"{self.name}: {getattr(error, 'strerror', None) or error}.") from error
        except UnicodeError as error:
            raise InputError(f"{self.name}: it does not decode ({error}). Pass --encoding.") from error

    def _checked_layout(self, cells: Cells) -> Layout:
        layout = self._layout(tuple(cells))
        if self.source.is_pipe and "text" not in self.found:
            self.columns.require(self.found, cells)  # The end, when we would know for sure, may never come.
        return layout

    def _new_layout(self, names: tuple[str, ...]) -> Layout:
        layout = self.columns.layout(names)
        self.found |= layout
        if len(self.column_names) < 100:
            self.column_names |= dict.fromkeys(names)
        return layout

    def _account(self, good: int, bad: int, empty: int, listed: list[str]) -> None:
        if empty:
            self.note(f"passed over {_rows(empty)} with no review: empty, a total, or the header again.")
        if good:
            self.columns.require(self.found, self.column_names)
            if guessed := self.columns.guesses(self.found):
                self.note(f"took {guessed}.")
        elif not bad:
            self.note("it has no rows.")
        if bad and self._skip_bad_rows and good:
            self.note(f"skipped {_rows(bad)} of {good + bad:,}.")
        elif bad:
            more = [f"and {bad - len(listed):,} more"] if bad > len(listed) else []
            way_out = "\nMend the file, or pass --skip-bad-rows to go on with the rest." if good else ""
            if self.source.is_pipe:
                way_out = "\nA pipe is read as JSON Lines." + " The other rows were used." * bool(good)
            problems = "\n  ".join(["", *listed, *more])
            raise InputError(f"{_rows(bad)} of {good + bad:,} cannot be read:{problems}{way_out}")


def _rows(count: int) -> str:
    return "1 row" if count == 1 else f"{count:,} rows"
