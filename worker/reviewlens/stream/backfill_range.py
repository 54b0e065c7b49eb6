"""Which records a backfill replays."""

import re
from dataclasses import dataclass
from datetime import UTC, datetime

from reviewlens.errors import SettingsError
from reviewlens.settings import require_range, setting
from reviewlens.stream.settings import WorkerSettings

OFFSET = re.compile(r"(?:([0-9]{1,9}):)?([0-9]{1,18})")


@dataclass(frozen=True)
class BackfillWorkerSettings(WorkerSettings):
    """A backfill may share a machine with the live worker, and so leaves it the port."""

    http_port: int = setting(0, "Its port. 0 serves nothing.")


@dataclass(frozen=True)
class BackfillSettings:
    """With no bounds, it is everything up to the end as it is at the first start."""

    since: str | None = setting(
        None, "Start at this Kafka timestamp, such as 2026-03-01 or 2026-03-01T10:00Z."
    )
    until: str | None = setting(None, "Stop before this Kafka timestamp.")
    from_offset: tuple[str, ...] = setting((), "Start at OFFSET, or at PARTITION:OFFSET. It can be repeated.")
    to_offset: tuple[str, ...] = setting((), "Stop before OFFSET, or PARTITION:OFFSET. It can be repeated.")
    max_rate: float | None = setting(None, "Records a second, for each process. Default: no limit.")
    keep_going: bool = setting(False, "Once the range is done, go on as the live worker.")

    def __post_init__(self) -> None:
        require_range("max_rate", self.max_rate, 0.01)
        since, until = milliseconds(self.since), milliseconds(self.until)
        if since is not None and until is not None and since >= until:
            raise SettingsError("--since must be before --until.")
        if self.keep_going and (self.until or self.to_offset):
            raise SettingsError("--keep-going has no end, so it cannot go with --until or --to-offset.")
        offsets(self.from_offset + self.to_offset)

    def describe(self) -> str:
        """The bounds, as flags."""
        given = [("since", self.since), ("until", self.until)]
        given += [("from-offset", bound) for bound in sorted(self.from_offset)]
        given += [("to-offset", bound) for bound in sorted(self.to_offset)]
        return " ".join(f"--{flag} {value}" for flag, value in given if value) or "the whole topic"


def milliseconds(text: str | None) -> int | None:
    """A time with no offset is in UTC."""
    if text is None:
        return None
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        raise SettingsError(f"{text!r} is not a time such as 2026-03-01 or 2026-03-01T10:00Z.") from None
    return max(0, int(moment.replace(tzinfo=moment.tzinfo or UTC).timestamp() * 1000))


def offsets(bounds: tuple[str, ...]) -> dict[int | None, int]:
    """By partition. None stands for each partition that is not named."""
    found: dict[int | None, int] = {}
    for bound in bounds:
        if not (match := OFFSET.fullmatch(bound)):
            raise SettingsError(f"{bound!r} is neither OFFSET nor PARTITION:OFFSET.")
        found[int(match[1]) if match[1] else None] = int(match[2])
    return found
