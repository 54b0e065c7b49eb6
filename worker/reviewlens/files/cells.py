"""One cell as a part of a review."""

import re
import unicodedata

from reviewlens.errors import InputError
from reviewlens.files.columns import Layout
from reviewlens.files.formats.source import Cells
from reviewlens.messages import Id
from reviewlens.records.values import as_id, as_language, as_text

_MISSING = frozenset(
    {"", "NULL", "null", "NaN", "nan", "NaT", "N/A", "n/a", "#N/A", "NA", "None", "-", "\\N"}
)
_LOST_TEXT = frozenset({"#NAME?", "#VALUE!", "#REF!", "#ERROR!"})
_WHOLE = re.compile(r"(-?\d+)[.,]0")
_ROUNDED = re.compile(r"\d([.,]\d+)?[Ee]\+\d\d")


def cell(cells: Cells, layout: Layout, role: str) -> object:
    """A row's value for a role, trimmed. None for the ways in which exports write that there is none."""
    if role not in layout:
        return None
    value = cells[layout[role]]
    if type(value) is str:
        value = value.strip()
        return None if value in _MISSING else value
    return value


def text_of(cells: Cells, layout: Layout, is_json: bool) -> str:
    """A row's text, unchanged. A row with none is a blank review."""
    value = cells[layout["text"]] if "text" in layout else None
    text = "" if value is None else as_text(value, layout["text"])
    if text in _LOST_TEXT and not is_json:
        raise InputError(f'"{layout["text"]}" is {text}: a spreadsheet took the review for a formula.')
    return text


def id_of(cells: Cells, layout: Layout, role: str, is_json: bool) -> Id | None:
    """A review's or a product's id. JSON has its own numbers and null, so its strings stay as they are."""
    if role not in layout:
        return None
    name = layout[role]
    if is_json:
        return as_id(cells[name], name)
    value = as_id(cell(cells, layout, role), name)
    if type(value) is str and _ROUNDED.fullmatch(value):
        raise InputError(f'"{name}" is {value}: a spreadsheet rounded it. Export the column as text.')
    return whole(value) if type(value) is str else value


def language_of(cells: Cells, layout: Layout) -> str | None:
    """A row's language tag."""
    tag = as_language(cell(cells, layout, "language"), layout.get("language", ""))
    return tag and (unicodedata.normalize("NFKC", tag).rstrip(".") or None)


def whole(spelled: str) -> str:
    """7 for 7.0, which is how a data frame writes it in a column that has a gap."""
    return number[1] if (number := _WHOLE.fullmatch(spelled)) else spelled
