"""Keeps reviews from sharing an id: a later record with the same id is an edit, and replaces the first."""

from array import array
from datetime import datetime
from hashlib import sha256

from reviewlens.messages import Id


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


class RepeatCheck:
    """Finds an id column that holds something else, such as the product. It keeps 16 bytes a row."""

    def __init__(self) -> None:
        self._ids, self._versions = array("q"), array("q")
        self.all_are_products = True

    def add(self, review_id: Id, text: str, product: Id | None) -> None:
        self._ids.append(hash(str(review_id)))
        self._versions.append(hash((str(review_id), text, product)))
        self.all_are_products &= review_id == product

    def counts(self) -> tuple[int, int]:
        """How many different ids there are, and how many different reviews under them."""
        if not self._ids:
            return 0, 0
        import numpy as np

        return len(np.unique(np.asarray(self._ids))), len(np.unique(np.asarray(self._versions)))


class CounterCheck:
    """Finds an id column that only numbers the rows, from 0 or 1 and in any order."""

    def __init__(self) -> None:
        self._all_are_numbers = True
        self._count, self._least, self._most = 0, 2, 0

    def add(self, review_id: Id) -> None:
        if self._all_are_numbers:
            spelled = str(review_id)
            self._all_are_numbers = spelled.isdecimal() and (spelled[0] != "0" or spelled == "0")
            if self._all_are_numbers:
                self._count += 1
                self._least, self._most = min(self._least, int(spelled)), max(self._most, int(spelled))

    @property
    def counts_rows(self) -> bool:
        return self._all_are_numbers and self._least <= 1 < self._count == self._most - self._least + 1
