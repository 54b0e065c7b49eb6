"""Reads a file of results, one a line, as `reviewlens explain` writes it."""

import sys
import zlib
from collections.abc import Iterator
from pathlib import Path

import msgspec

from reviewlens.errors import InputError
from reviewlens.files.formats.text_file import TextFile, lines
from reviewlens.messages import Result

decode = msgspec.json.Decoder(Result).decode


def read_result_file(path: Path) -> Iterator[Result]:
    """A file may be gzipped. "-" is standard input. A bad line is an error: it would skew the totals."""
    name = "standard input" if str(path) == "-" else str(path)
    try:
        for number, line in enumerate(_lines(path), 1):
            if line.strip():
                yield _result(line, number)
    except (InputError, OSError, EOFError, UnicodeError, zlib.error) as error:
        raise InputError(f"{name}: {getattr(error, 'strerror', None) or error}") from error


def _lines(path: Path) -> Iterator[str]:
    if str(path) == "-":
        return lines(sys.stdin.buffer, "utf-8")
    return TextFile(path, None).lines() if path.is_file() else lines(path.open("rb"), "utf-8")


def _result(line: str, number: int) -> Result:
    try:
        result = decode(line)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise InputError(
            f"line {number} is not a result: {error}. A report reads what `reviewlens explain FILE` prints."
        ) from None
    words, others = result.words, (len(each.value) for each in result.labels or [])
    if len({len(words.start), len(words.end), len(words.value), *others}) > 1:
        raise InputError(f"line {number} is not a result: the columns of its words differ in length.")
    if result.label is not None and (result.score is None or result.model is None):
        raise InputError(f"line {number} is not a result: it has a label, but no score or no model.")
    return result
