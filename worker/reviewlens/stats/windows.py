"""Calendar periods. Within one kind of period, the names sort by time."""

from contextlib import suppress
from datetime import UTC, datetime, tzinfo
from typing import Literal

Period = Literal["day", "week", "month", "quarter", "year"]

ALL_TIME = "all"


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
