"""A file's bytes, gzipped or not, and its text."""

import gzip
import io
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import IO, cast

from reviewlens.errors import InputError

MAX_LINE_CHARACTERS = 2**28  # A JSON list is often one line.

# What English and Korean are saved in. With fewer to choose from, a short file is not misread.
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "cp949", "cp1252")
_SAMPLE_BYTES = 2**17


def open_bytes(path: Path) -> IO[bytes]:
    """The file, unpacked if it is gzipped."""
    with path.open("rb") as file:
        is_packed = file.read(2) == b"\x1f\x8b"
    return cast("IO[bytes]", gzip.open(path)) if is_packed else path.open("rb")


class TextFile:
    """A file that can be read as lines, any number of times."""

    def __init__(self, path: Path, encoding: str | None) -> None:
        self._path = path
        self.encoding = encoding or _detect(path)
        is_sure = encoding or self.encoding.startswith("utf")
        self.notes = () if is_sure else (f"read as {self.encoding}. If that is wrong, pass --encoding.",)

    def start(self) -> str:
        """The first few thousand characters."""
        with _decoded(open_bytes(self._path), self.encoding) as file:
            return file.read(4096).lstrip("\ufeff")

    def lines(self) -> Iterator[str]:
        return lines(open_bytes(self._path), self.encoding)


def lines(file: IO[bytes], encoding: str) -> Iterator[str]:
    """Lines with their ends. A byte that does not decode spoils only its own row: see `utf8`."""
    with _decoded(file, encoding) as text:
        for line in iter(partial(text.readline, MAX_LINE_CHARACTERS), ""):
            if len(line) == MAX_LINE_CHARACTERS:
                raise InputError(f"a line passes the limit of {MAX_LINE_CHARACTERS:,} characters.")
            yield line.lstrip("\ufeff")  # Files that were joined end to end have a BOM at each seam.


def utf8(text: str, encoding: str) -> bytes:
    """Some of a file's text as UTF-8, unless part of it did not decode."""
    try:
        return text.encode()
    except UnicodeEncodeError:
        raise InputError(
            f"It has bytes that are not {encoding}. Pass --encoding with the right one."
        ) from None


def _decoded(file: IO[bytes], encoding: str) -> IO[str]:
    return io.TextIOWrapper(file, encoding, errors="surrogateescape", newline="")


def _detect(path: Path) -> str:
    import chardet

    sample = bytearray()  # ASCII lines say nothing, and the first other one may be far down.
    with open_bytes(path) as file:
        while len(sample) < _SAMPLE_BYTES and (line := file.readline(_SAMPLE_BYTES)):
            if not line.isascii():
                sample += line
    encoding = chardet.detect(sample, include_encodings=_ENCODINGS, compat_names=False)["encoding"]
    if encoding is None:
        raise InputError("it is not CSV, JSON, a workbook or Parquet. If it is text, pass --encoding.")
    return encoding
