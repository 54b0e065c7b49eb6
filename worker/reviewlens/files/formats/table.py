"""What CSV and sheets share: a header somewhere near the top, and rows of cells under it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise

from reviewlens.errors import InputError
from reviewlens.files.columns import Columns, plain
from reviewlens.files.formats.source import Cells, Row

HEADER_ROWS = 30

_TOTALS = frozenset({"total", "totals", "grandtotal", "sum", "average", "합계", "총계", "평균"})

RawRow = tuple[int, list[str] | InputError]


@dataclass(frozen=True)
class Header:
    """The names of a table's columns, and the number of their row: 0 if the user gave them."""

    names: list[str]
    number: int
    fit: tuple[int, ...]  # How much it looks like a header. The first entry says if it has a text column.
    notes: tuple[str, ...] = ()


def find_header(top: Sequence[RawRow], columns: Columns, given: str | None) -> Header:
    """The row that names the most columns that we know. Titles may stand above it."""
    rows = [(number, cells) for number, cells in top if isinstance(cells, list) and any(cells)]
    if given:
        names = [name.strip() for name in given.split(",")]
        return Header(names, 0, (True, sum(len(cells) == len(names) for _, cells in rows)))
    best, widest = Header([], 0, (False,)), 0
    for above, (number, cells) in enumerate(rows):
        names = [cell.strip() for cell in cells]
        found = columns.candidates(names)
        width = len(set(names) - {""})
        # A cell of data can say "review", but a title is narrower than its table. A title can say it too.
        is_data = widest >= width >= 3 > len(found)
        widest = max(widest, width)
        fit = ("text" in found, len(found), width > 1, len(names) > 1)
        if fit > best.fit and not is_data:
            notes = (f"passed over what stands above the header, in row {number}.",) if above else ()
            best = Header(names, number, fit, notes)
    return best


def table_rows(raw: Iterable[RawRow], header: Header, columns: Columns) -> Iterator[Row]:
    """The rows under the header, by column name."""
    names = header.names
    layout = columns.layout(names)
    try:
        columns.require(layout, names)
    except InputError as error:
        raise InputError(f"{error} If it has no header row, pass --header.") from None
    text_at = names.index(layout["text"])
    body = (row for row in raw if row[0] > header.number)
    for (number, cells), (_, following) in pairwise(chain(body, [(0, [])])):
        if isinstance(cells, InputError):
            yield number, cells
        elif cells:
            yield number, _named(cells, names, text_at, following)


def _named(
    cells: list[str], names: list[str], text_at: int, following: list[str] | InputError
) -> Cells | InputError | None:
    is_blank = len(cells) <= text_at or not cells[text_at].strip()
    if len(names) > 1 and (cells == names or (is_blank and _is_ruling(cells))):
        return None
    if len(cells) != len(names):
        # Writers leave out empty cells at the end of a row. A line break with no quotes also cuts one short.
        rest = len(following) if isinstance(following, list) else 0
        is_cut = len(cells) == text_at + 1 and rest > 0 and len(cells) + rest == len(names) + 1
        is_stray = len(cells) <= text_at or (len(cells) == 1 and len(names) > 2)
        if is_cut or is_stray or any(map(str.strip, cells[len(names) :])):
            return InputError(
                f"The header has {len(names)} columns, but this row has {len(cells)}. "
                "A cell that holds the separator or a line break needs quotes."
            )
    return dict(zip(names, cells, strict=False))


def _is_ruling(cells: list[str]) -> bool:
    """Whether a row with no text is part of the table's layout: empty, dashes, or a total."""
    first = next(filter(None, map(plain, cells)), "")
    return not first or first in _TOTALS
