"""Excel and OpenDocument workbooks. A sheet is read whole."""

from collections.abc import Iterator, Sequence
from datetime import date
from io import BytesIO
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from reviewlens.errors import InputError
from reviewlens.files.columns import Columns, listed
from reviewlens.files.formats.source import Source
from reviewlens.files.formats.table import HEADER_ROWS, RawRow, find_header, table_rows
from reviewlens.files.formats.text_file import open_bytes
from reviewlens.files.settings import FileSettings

if TYPE_CHECKING:
    from python_calamine import CalamineSheet


def open_workbook(path: Path, settings: FileSettings, columns: Columns) -> Source:
    """The named sheet, or else the only visible one that has a text column."""
    sheets = _sheets(path, settings.sheet)
    headers = {
        name: find_header(list(islice(_raw_rows(sheet), HEADER_ROWS)), columns, settings.header)
        for name, sheet in sheets.items()
    }
    with_text = [name for name, header in headers.items() if header.fit[0]]
    if len(with_text) > 1:
        raise InputError(f"more than one sheet has reviews: {listed(with_text)}. Pass --sheet.")
    name = max(headers, key=lambda name: headers[name].fit)
    sheet, header = sheets[name], headers[name]
    notes = (f'only the sheet "{name}" is read.',) if len(sheets) > 1 else ()
    return Source(lambda: table_rows(_raw_rows(sheet), header, columns), "row", notes + header.notes)


def _sheets(path: Path, wanted: str | None) -> dict[str, "CalamineSheet"]:
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    try:
        with open_bytes(path) as file, CalamineWorkbook.from_filelike(BytesIO(file.read())) as book:
            if wanted and wanted not in book.sheet_names:
                raise InputError(f'there is no sheet "{wanted}"; its sheets are {listed(book.sheet_names)}.')
            visible = [
                sheet.name
                for sheet in book.sheets_metadata
                if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible
            ]
            names = [wanted] if wanted else visible
            sheets = [book.get_sheet_by_name(name, load_merged_cells=False) for name in names]
    except CalamineError as error:
        raise InputError(
            f"it cannot be read as a workbook ({error}). Unpack it if it is a zip archive, or save it as CSV."
        ) from error
    if not (filled := {sheet.name: sheet for sheet in sheets if sheet.height}):
        raise InputError("it is empty.")
    return filled


def _raw_rows(sheet: "CalamineSheet") -> Iterator[RawRow]:
    rows: Iterator[Sequence[object]] = sheet.iter_rows(preserve_errors=True)
    for number, cells in enumerate(rows, 1):
        yield number, [cell if type(cell) is str else _shown(cell) for cell in cells]


def _shown(cell: object) -> str:
    """A cell as a CSV file would have it, so that both give the same reviews."""
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    if isinstance(cell, date):
        return cell.isoformat()
    return str(getattr(cell, "value", cell))  # An error such as #N/A has a value.
