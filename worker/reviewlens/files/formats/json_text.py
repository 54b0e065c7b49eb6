"""JSON Lines, and JSON documents that hold a list of reviews."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import IO, Any

from reviewlens.errors import InputError
from reviewlens.files.columns import Columns, listed
from reviewlens.files.formats.source import Cells, Row, Source, flattened
from reviewlens.files.formats.text_file import MAX_LINE_CHARACTERS, TextFile, lines, utf8
from reviewlens.records.values import kind_of, parse_json


def open_json_pipe(open_pipe: Callable[[], IO[bytes]], encoding: str | None) -> Source:
    """JSON Lines, each row as soon as its line ends."""
    name = encoding or "utf-8"
    return Source(lambda: _line_rows(lines(open_pipe(), name), name), "line", is_json=True, is_pipe=True)


def open_json(text: TextFile, columns: Columns) -> Source:
    """JSON Lines is streamed. Any other JSON is read whole."""
    head = list(islice(filter(str.strip, text.lines()), 3))
    # An indented document has no whole object at the start of a line, and a list starts with "[".
    has_object_lines = any(line[0] == "{" and line.rstrip()[-1] == "}" for line in head)
    opens_document = head[0].lstrip()[0] == "[" or head[0].rstrip()[-1] in "[{"
    is_indented_lines = all(line.strip()[0] + line.strip()[-1] == "{}" for line in head)
    if len(head) > 1 and (has_object_lines or is_indented_lines) and not opens_document:
        return Source(lambda: _line_rows(text.lines(), text.encoding), "line", text.notes, is_json=True)
    key, items = _items(_document(text), columns)
    rows = [(number, _cells(item)) for number, item in enumerate(items, 1)]
    notes = (f'took the list "{key}" as the reviews.',) if key else ()
    return Source(lambda: iter(rows), "item", text.notes + notes, is_json=True)


def _line_rows(text_lines: Iterable[str], encoding: str) -> Iterator[Row]:
    for number, line in enumerate(text_lines, 1):
        if line and not line.isspace():
            try:
                cells = _cells(parse_json(utf8(line.rstrip(), encoding)))
            except InputError as error:
                cells = error
            yield number, cells


def _cells(item: Any) -> Cells | InputError:
    if type(item) is dict:
        return flattened(item)
    return InputError(f"It is {kind_of(item)}, but must be a JSON object.")


def _document(text: TextFile) -> Any:
    data = bytearray()
    for line in text.lines():
        data += utf8(line, text.encoding)
        if len(data) > MAX_LINE_CHARACTERS:
            raise InputError(
                f"a JSON document may have {MAX_LINE_CHARACTERS:,} bytes. Save it as JSON Lines."
            )
    return parse_json(bytes(data))


def _items(document: Any, columns: Columns) -> tuple[str, list[Any]]:
    """The reviews in a list, a data frame or a reply such as {"data": {"reviews": [...]}}, and their key."""
    if type(document) is list:
        return "", [{"text": item} for item in document] if set(map(type, document)) == {str} else document
    if type(document) is not dict or type(document.get("text")) is str:
        return "", [document]
    frame = list(document.values())
    if frame and all(type(column) is dict and column and all(map(str.isdecimal, column)) for column in frame):
        return "", [{name: column.get(row) for name, column in document.items()} for row in frame[0]]
    lists = {
        name: value
        for name, value in flattened(document).items()
        if type(value) is list and any(_has_text(item, columns) for item in value[:100])
    }
    likely = [name for name in lists if name.lower().endswith("reviews")] or list(lists)
    if len(likely) > 1:
        raise InputError(f"more than one list could hold the reviews: {listed(likely)}. Save one on its own.")
    return (likely[0], lists[likely[0]]) if likely else ("", [document])


def _has_text(item: Any, columns: Columns) -> bool:
    return type(item) is dict and "text" in columns.candidates(flattened(item))
