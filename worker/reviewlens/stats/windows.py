"""Calendar periods. Within one kind of period, the names sort by time."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, tzinfo
from typing import Literal
from zoneinfo import ZoneInfo

from reviewlens.errors import SettingsError
from reviewlens.settings import setting

Period = Literal["day", "week", "month", "quarter", "year"]

ALL_TIME = "all"


@dataclass(frozen=True)
class ZoneSettings:
    """Whose calendar it is."""

    time_zone: str = setting("UTC", "The time zone of calendar windows, such as Asia/Seoul.")

    def __post_init__(self) -> None:
        _ = self.zone

    @property
    def zone(self) -> tzinfo:
        try:
            return UTC if self.time_zone == "UTC" else ZoneInfo(self.time_zone)
        except (KeyError, ValueError, OSError):
            raise SettingsError(
                f"{self.time_zone!r} is not a time zone, such as UTC or Asia/Seoul."
            ) from None


def window_of(moment: datetime, period: Period, zone: tzinfo = UTC) -> str:
    """2026-03-01, 2026-W09, 2026-03, 2026-Q1 or 2026. Weeks are ISO 8601's."""
    with suppress(OverflowError):  # The first and the last day of the calendar cannot be shifted.
        moment = moment.astimezone(zone)
    match period:
        case "day":
            return moment.date().isoformat()
        case "week":
            year, week, _ = moment.isocalendar()
            return f"{year:04}-W{week:02}"
        case "month":
            return f"{moment.year:04}-{moment.month:02}"
        case "quarter":
            return f"{moment.year:04}-Q{(moment.month + 2) // 3}"
        case "year":
            return f"{moment.year:04}"
