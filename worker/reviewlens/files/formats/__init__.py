"""Tells a file's format from what is in it, since names mislead: JSON Lines is often called .json."""

import re
import sys
from pathlib import Path

from reviewlens.errors import InputError
from reviewlens.files.columns import Columns
from reviewlens.files.formats.delimited import open_delimited
from reviewlens.files.formats.json_text import open_json, open_json_pipe
from reviewlens.files.formats.parquet import open_parquet
from reviewlens.files.formats.source import Source
from reviewlens.files.formats.text_file import TextFile, open_bytes
from reviewlens.files.formats.workbook import open_workbook
from reviewlens.files.settings import FileSettings

_ZIP, _OLD_EXCEL, _PARQUET = b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"PAR1"
_JSON = re.compile(r'\s*(\{\s*["}]|\[\s*[{\["\]])')  # Not "[Export] Reviews", which is a title.


def open_source(path: Path, settings: FileSettings, columns: Columns) -> Source:
    """The rows of a file. "-" and other pipes, which can be read only once, must be JSON Lines."""
    if str(path) == "-":
        return open_json_pipe(lambda: sys.stdin.buffer, settings.encoding)
    if path.is_fifo() or path.is_char_device():
        return open_json_pipe(lambda: path.open("rb"), settings.encoding)
    with open_bytes(path) as file:
        magic = file.read(4)
    if magic in (_ZIP, _OLD_EXCEL):
        return open_workbook(path, settings, columns)
    if magic == _PARQUET:
        return open_parquet(path, columns)
    text = TextFile(path, settings.encoding)
    start = text.start()
    if not start.strip():
        raise InputError("it is empty.")
    if _JSON.match(start) or {".jsonl", ".ndjson"} & set(path.suffixes[-2:]):
        return open_json(text, columns)
    return open_delimited(text, settings, columns)
