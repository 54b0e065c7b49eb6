"""What every format turns a file into."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from reviewlens.errors import InputError

Cells = dict[str, Any]
Row = tuple[int, Cells | InputError | None]
"""A row's number, and its cells by column name, or why it cannot be read, or None if it holds no data."""


@dataclass(frozen=True)
class Source:
    """Each call of `rows` starts from the top, unless the source is a pipe."""

    rows: Callable[[], Iterator[Row]]
    unit: str  # What the numbers count: "line", "row" or "item".
    notes: tuple[str, ...] = ()  # What the user should know about how it is read.
    is_json: bool = False
    is_pipe: bool = False


def flattened(cells: Cells, prefix: str = "") -> Cells:
    """Nested objects as columns with dots in their names."""
    if not prefix and dict not in map(type, cells.values()):
        return cells
    flat: Cells = {}
    for name, value in cells.items():
        if type(value) is dict and prefix.count(".") < 16:
            flat |= flattened(value, f"{prefix}{name}.")
        else:
            flat[prefix + name] = value
    return flat
