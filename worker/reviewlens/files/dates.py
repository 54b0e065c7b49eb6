"""Dates as people and spreadsheets spell them. The column as a whole settles the order."""

import re
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from functools import lru_cache
from typing import get_args

from reviewlens.errors import InputError
from reviewlens.files.settings import DateOrder, FileSettings
from reviewlens.records.timestamps import parse_timestamp

_ORDERS: tuple[DateOrder, ...] = get_args(DateOrder)
_LONGEST = 100
_MONTHS = "january february march april may june july august september october november december"
_MONTH_NUMBERS = {name[:size]: n for n, name in enumerate(_MONTHS.split(), 1) for size in (3, 4, 9)}
# Others, such as CST, IST and BST, each name several zones.
_ZONE_HOURS = {"z": 0, "ut": 0, "utc": 0, "gmt": 0, "kst": 9, "jst": 9, "cet": 1, "cest": 2}
_ZONE_HOURS |= {"est": -5, "edt": -4, "cdt": -5, "mst": -7, "mdt": -6, "pst": -8, "pdt": -7}
_TIME = re.compile(
    r"""(?:(?<=\d)t)?(?P<before>오전|오후)?\s*(?<![\d+:])(?P<hour>\d\d?)(?::|시\s*)(?P<minute>\d\d?)분?
    (?:(?::|(?<=분)\s*)(?P<second>\d\d?)(?:[.,](?P<fraction>\d+))?초?)?
    \s*(?:(?P<after>[ap])\.?m\b\.?)?
    \s*(?:(?P<zone>{zones})\b)?\s*(?:(?P<sign>[+-])(?P<hours>\d\d?):?(?P<minutes>\d\d)?)?
    """.replace("{zones}", "|".join(_ZONE_HOURS)),
    re.VERBOSE | re.ASCII,
)
_FILLER = re.compile(
    r"^reviewed .*\bon\b|\([^)]*\)|\b(mon|tues?|wed(nes)?|thu(rs?)?|fri|sat(ur)?|sun)(day)?\b|\b(at|of)\b"
    r"|(?<=\d)(st|nd|rd|th)\b|[월화수목금토일]요일"
)
_SEPARATORS = re.compile(r"[\s,./'년월일-]+")
_COMPACT = re.compile(r"(\d{4}|\d\d(?=\d{4}$))(\d\d)(\d\d)(?:(\d\d)(\d\d)(\d\d)?)?")
_SERIAL = re.compile(r"[3-6]\d{4}(\.\d+)?")  # A spreadsheet's days since 1900, from 1982 to 2091.


class Dates:
    """Reads one column. Each value rules out the orders in which it is no date."""

    def __init__(self, settings: FileSettings) -> None:
        self._zone = settings.zone
        self._orders = (settings.date_order,) if settings.date_order else _ORDERS
        self._is_told = settings.date_order is not None
        self._doubts: dict[tuple[tuple[str, date], ...], tuple[int, object]] = {}

    def read(self, value: object) -> datetime:
        """The value's one meaning."""
        if moment := parse_timestamp(value, self._zone):
            return moment
        first, *others = self._readings(value).values()
        if any(other != first for other in others):
            raise InputError(
                f'"{value}" could be {first.date()} or {next(o for o in others if o != first).date()}. '
                f"Pass --date-order {' or '.join(self._orders)}."
            )
        return first

    def learn(self, value: object, number: int) -> None:
        """Check a value, but leave a doubt about its order for later rows to settle."""
        if parse_timestamp(value, self._zone) is None:
            days = tuple((order, moment.date()) for order, moment in self._readings(value).items())
            self._doubts.setdefault(days, (number, value))

    def settle(self, unit: str) -> None:
        """Refuse a column that still has a value with two meanings."""
        for number, value in self._doubts.values():
            try:
                self.read(value)
            except InputError as error:
                raise InputError(f"{unit} {number}: {error}") from None

    def _readings(self, value: object) -> dict[DateOrder, datetime]:
        spelled = str(value)
        readings = _readings(spelled, self._zone) if len(spelled) <= _LONGEST else {}
        if (
            len(spelled) == 6 and spelled.isdecimal() and not self._is_told
        ):  # By custom, 211217 is year first.
            readings = {"ymd": readings["ymd"]} if "ymd" in readings else {}
        if not readings:
            raise InputError(
                f"{spelled[:40]!r} is not a date with a year, month and day. "
                "--timestamp-column names another column, or `none`."
            )
        if not (possible := {order: readings[order] for order in self._orders if order in readings}):
            raise InputError(
                f'"{spelled}" is no date in the order of this column, {" or ".join(self._orders)}.'
            )
        self._orders = tuple(possible)
        return possible


@lru_cache(4096)
def _readings(spelled: str, zone: tzinfo) -> dict[DateOrder, datetime]:
    """What the text means in each order in which it means anything."""
    if _SERIAL.fullmatch(spelled):
        moment = datetime(1899, 12, 30, tzinfo=zone) + timedelta(seconds=round(float(spelled) * 86_400))
        return dict.fromkeys(_ORDERS, moment)
    if compact := _COMPACT.fullmatch(spelled):
        spelled = "{}-{}-{} {}:{}:{}".format(*compact.groups("00"))
    text = _FILLER.sub(" ", " ".join(spelled.lower().split()))
    clock = time(tzinfo=zone)
    if found := _TIME.search(text):
        text = f"{text[: found.start()]} {text[found.end() :]}"
        try:
            clock = _clock(found, zone)
        except ValueError:
            return {}
    parts = [part for part in _SEPARATORS.split(text) if part]
    if len(parts) != 3:
        return {}
    if order := _own_order(parts, text):
        days = dict.fromkeys(_ORDERS, _day(parts, order))
    else:
        days = {order: _day(parts, order) for order in _ORDERS}
    return {order: datetime.combine(day, clock) for order, day in days.items() if day}


def _own_order(parts: list[str], text: str) -> DateOrder | None:
    """The order, where the spelling gives it."""
    if parts[0] in _MONTH_NUMBERS:
        return "mdy"
    if len(parts[0]) == 4 or "년" in text:
        return "ymd"
    return "dmy" if parts[1] in _MONTH_NUMBERS else None


def _day(parts: list[str], order: DateOrder) -> date | None:
    year, month, day = (parts[order.index(letter)] for letter in "ymd")
    with suppress(ValueError):
        number = int(year)
        if len(year) == 2:  # No review is from the future, so 31.01.24 is not in 2031.
            number += 2000 if number <= datetime.now(UTC).year % 100 else 1900
        if len(year) in (2, 4) and (1980 if len(year) == 2 else 1000) <= number < 9999 and len(day) <= 2:
            return date(number, _MONTH_NUMBERS.get(month) or int(month), int(day))
    return None


def _clock(found: re.Match[str], zone: tzinfo) -> time:
    hour = int(found["hour"])
    if (half := found["before"] or found["after"]) and hour <= 12:
        hour = hour % 12 + (12 if half in ("오후", "p") else 0)
    if found["sign"]:
        offset = timedelta(hours=int(found["hours"]), minutes=int(found["minutes"] or 0))
        zone = timezone(-offset if found["sign"] == "-" else offset)
    elif found["zone"]:
        zone = timezone(timedelta(hours=_ZONE_HOURS[found["zone"]]))
    microseconds = int((found["fraction"] or "").ljust(6, "0")[:6])
    return time(hour, int(found["minute"]), int(found["second"] or 0), microseconds, zone)
