"""Parquet, a batch of rows at a time."""

from collections.abc import Iterator
from datetime import date
from decimal import Decimal
from itertools import chain
from math import isnan
from pathlib import Path

from reviewlens.errors import InputError
from reviewlens.files.columns import Columns
from reviewlens.files.formats.source import Cells, Source, flattened
from reviewlens.files.formats.text_file import open_bytes


def open_parquet(path: Path, columns: Columns) -> Source:
    return Source(lambda: enumerate(_rows(path, columns), 1), "row")


def _rows(path: Path, columns: Columns) -> Iterator[Cells]:
    from arro3.core import DataType
    from arro3.io import read_parquet

    with open_bytes(path) as file:
        file.seek(-4, 2)
        if file.read() != b"PAR1":
            raise InputError("the end of this Parquet file is missing. Copy or export it again.")
        try:
            for batch in read_parquet(file, batch_size=4096):
                # Other columns, such as images and embeddings, would be slow to turn into objects.
                used = set(chain.from_iterable(columns.candidates(batch.column_names).values()))
                values = [
                    batch[name].to_pylist()
                    if name in used or DataType.is_struct(batch[name].type)
                    else [None] * batch.num_rows
                    for name in batch.column_names
                ]
                for row in zip(*values, strict=True):
                    cells = flattened(dict(zip(batch.column_names, row, strict=True)))
                    yield {name: _as_json(value) for name, value in cells.items()}
        except (GeneratorExit, KeyboardInterrupt, SystemExit):
            raise
        except BaseException as error:  # A damaged file makes the library panic, which is no Exception.
            raise InputError(f"it cannot be read as Parquet ({error}).") from error


def _as_json(value: object) -> object:
    if isinstance(value, date):
        return value.isoformat()
    if isinstance(value, Decimal):
        return str(value)
    return None if isinstance(value, float) and isnan(value) else value
