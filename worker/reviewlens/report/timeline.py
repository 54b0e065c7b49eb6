"""Reviews of each label over time."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import date, timedelta

from reviewlens.stats.windows import Period

# The finest period that needs no more than about a hundred bars, by the most days that it may span.
SPANS: tuple[tuple[int, Period], ...] = ((62, "day"), (366, "week"), (3_300, "month"))


@dataclass(frozen=True)
class Timeline:
    """Only periods with reviews are listed. A series named None adds up the labels that have none."""

    period: Period
    starts: list[date]
    totals: list[int]
    series: list[tuple[str | None, list[int]]]
    undated: int


def timeline(counts: Counter[tuple[str | None, str | None]], named: list[str]) -> Timeline | None:
    """`counts` is by day and label. The `named` labels get a series each. None if no review has a date."""
    days = {day: date.fromisoformat(day) for day, _ in counts if day}
    if not days:
        return None
    span = (max(days.values()) - min(days.values())).days
    period: Period = next((period for most, period in SPANS if span <= most), "year")
    periods: dict[date, Counter[str | None]] = defaultdict(Counter)
    for (day, label), reviews in counts.items():
        if day:
            periods[_start(days[day], period)][label if label in named else None] += reviews
    starts = sorted(periods)
    totals = [periods[start].total() for start in starts]
    series = [(label, [periods[start][label] for start in starts]) for label in (*named, None)]
    return Timeline(
        period, starts, totals, [each for each in series if any(each[1])], counts.total() - sum(totals)
    )


def _start(day: date, period: Period) -> date:
    match period:
        case "day":
            return day
        case "week":
            return day - timedelta(day.weekday())
        case "month":
            return day.replace(day=1)
        case _:
            return day.replace(month=1, day=1)
