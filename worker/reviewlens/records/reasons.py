"""Why a record is not a review."""

from typing import Literal

from reviewlens.errors import InputError

Reason = Literal[
    "bad_json", "not_an_object", "no_id", "no_text", "wrong_type", "bad_timestamp", "too_large"
]  # Users count and alert on these, so they never change.


class BadRecord(InputError):
    """A stable reason code, and a message that quotes nothing of the record."""

    def __init__(self, reason: Reason, message: str) -> None:
        super().__init__(reason, message)
        self.reason = reason
        self.message = message

    def __str__(self) -> str:
        return self.message
