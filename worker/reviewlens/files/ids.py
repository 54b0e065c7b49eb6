"""Keeps reviews from sharing an id: a later record with the same id is an edit, and replaces the first."""

from array import array
from collections.abc import Callable
from datetime import datetime
from hashlib import sha256

from reviewlens.errors import InputError
from reviewlens.messages import Id

_WAYS_OUT = (
    "Pass --id-column {column} if they are the reviews' own ids, or --id-column none to have ids made."
)


class MadeIds:
    """Ids from what the whole file says and the row's place in it, whatever the file's name or format.

    Sent topics hold these ids: a change to the recipe would double every review that is sent again.
    """

    def __init__(self) -> None:
        self._digest = sha256(b"reviewlens ids 1")

    def add(self, text: str, product: Id | None) -> None:
        self._digest.update(f"{len(text)}:{text}{product or ''}\n".encode())

    def id(self, place: int, timestamp: datetime | None) -> str:
        """The id at a place among the rows added so far."""
        digest = self._digest.copy()
        digest.update(f"{place} {timestamp and timestamp.timestamp()}".encode())
        return digest.hexdigest()[:24]


class IdCheck:
    """Judges a column that was taken for the id only because of its name. It keeps 16 bytes a row."""

    def __init__(self) -> None:
        self._ids, self._versions = array("q"), array("q")
        self._all_products = self._all_numbers = True
        self._least, self._most = 2, 0

    def add(self, review_id: Id, text: str, product: Id | None) -> None:
        spelled = str(review_id)
        self._ids.append(hash(spelled))
        self._versions.append(hash((spelled, text, product)))
        self._all_products &= review_id == product
        self._all_numbers &= spelled.isdecimal() and (spelled[0] != "0" or spelled == "0")
        if self._all_numbers:
            self._least, self._most = min(self._least, int(spelled)), max(self._most, int(spelled))

    def holds_review_ids(self, column: str, publishing: bool, note: Callable[[str], None]) -> bool:
        """False if it is plainly something else. In doubt it is refused, if a review could be lost."""
        if not self._ids:
            return True
        import numpy as np

        ids, versions = (len(np.unique(np.asarray(hashes))) for hashes in (self._ids, self._versions))
        ways_out = _WAYS_OUT.format(column=column if column.isidentifier() else f'"{column}"')
        if self._all_products or 2 * ids < versions:
            note(
                f'"{column}" has {ids:,} values for {versions:,} different reviews, or is the product, '
                "so ids are made instead. --id-column and --product-column say what it is."
            )
            return False
        if ids < versions:
            doubt = (
                f'"{column}" has {ids:,} values for {versions:,} different reviews, and a repeat is an edit.'
            )
            if publishing:
                raise InputError(f"{doubt} {ways_out}")
            note(f"{doubt} {ways_out}")
        elif publishing and self._all_numbers and self._least <= 1 < ids == self._most - self._least + 1:
            raise InputError(
                f'"{column}" counts the rows from {self._least} to {self._most:,}, so these reviews would '
                f"replace those of any other file that does. {ways_out}"
            )
        return True
