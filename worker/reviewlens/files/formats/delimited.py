"""CSV, with commas, semicolons, tabs or bars."""

import csv
import re
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import islice

from reviewlens.errors import InputError
from reviewlens.files.columns import Columns
from reviewlens.files.formats.source import Source
from reviewlens.files.formats.table import HEADER_ROWS, Header, RawRow, find_header, table_rows
from reviewlens.files.formats.text_file import TextFile, utf8
from reviewlens.files.settings import FileSettings

MAX_CELL_CHARACTERS = 2**24

_DELIMITERS = ",;\t|"
_QUOTED = re.compile(r'"((?:[^"]++|"")*+)"')


def open_delimited(text: TextFile, settings: FileSettings, columns: Columns) -> Source:
    """The separator is the one that gives the best header, and then the most rows as wide as it."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_CELL_CHARACTERS))
    top_lines = list(islice(text.lines(), 10 * HEADER_ROWS))

    def trial(delimiter: str) -> tuple[Header, int, str]:
        top = list(_quoted_rows(top_lines, delimiter, text.encoding))
        header = find_header(top[:HEADER_ROWS], columns, settings.header)
        return (
            header,
            sum(type(cells) is list and len(cells) == len(header.names) for _, cells in top),
            delimiter,
        )

    header, _, delimiter = max(map(trial, _DELIMITERS), key=lambda found: (found[0].fit, found[1]))
    if not header.fit[0]:
        utf8("".join(top_lines), text.encoding)  # The wrong encoding is the likelier cause.
    if delimiter == "\t" and _is_one_line_a_row(text, header):
        raw = partial(_line_rows, encoding=text.encoding)
    else:
        is_padded = bool(header.number) and f"{delimiter} " in top_lines[header.number - 1]
        raw = partial(_quoted_rows, delimiter=delimiter, encoding=text.encoding, is_padded=is_padded)
    return Source(lambda: table_rows(raw(text.lines()), header, columns), "line", text.notes + header.notes)


def _quoted_rows(
    lines: Iterable[str], delimiter: str, encoding: str, is_padded: bool = False
) -> Iterator[RawRow]:
    # Strict, or a quote that is never closed would take in the rows after it.
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=is_padded, strict=True)
    while True:
        number = reader.line_num + 1
        try:
            yield number, _decoded(next(reader), encoding)
        except StopIteration:
            return
        except csv.Error:
            until = f", which spoils the lines up to {reader.line_num}" if reader.line_num > number else ""
            yield number, InputError(f'A quote is not closed, or not doubled ("") inside a cell{until}.')


def _is_one_line_a_row(text: TextFile, header: Header) -> bool:
    """Many TSV files have no quoting, and a review in one may start with a quotation mark."""
    tabs = len(header.names) - 1
    body = islice(text.lines(), header.number, None)
    return tabs > 0 and all(line.count("\t") == tabs or line.isspace() for line in body)


def _line_rows(lines: Iterable[str], encoding: str) -> Iterator[RawRow]:
    for number, line in enumerate(lines, 1):
        cells = line.rstrip("\r\n").split("\t") if line.strip("\r\n") else []
        yield number, _decoded([_unquoted(cell) if cell[:1] == '"' else cell for cell in cells], encoding)


def _unquoted(cell: str) -> str:
    quoted = _QUOTED.fullmatch(cell)
    return quoted[1].replace('""', '"') if quoted else cell


def _decoded(cells: list[str], encoding: str) -> list[str] | InputError:
    try:
        utf8("".join(cells), encoding)
    except InputError as error:
        return error
    return cells
