"""The ways of writing a time that can be read in only one way."""

import re
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta, tzinfo
from functools import cached_property
from zoneinfo import ZoneInfo

from reviewlens.errors import SettingsError
from reviewlens.settings import setting

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
# Between 1980 and 2100, a number's size gives its unit, and 202403011030 is not mistaken for one.
_FIRST_SECOND, _LAST_SECOND = 315_532_800, 4_102_444_800
_NUMBER = re.compile(r"[0-9]{9,19}(\.[0-9]{1,9})?")
_LEAP_SECOND = re.compile(r"(?<=:\d\d:)60")
_ZONE_NAME = re.compile(r"(?<=[Z\d])\[[\w/+-]+\]$")  # Java's ZonedDateTime adds it after the offset.
_LONGEST = 80


@dataclass(frozen=True)
class ZoneSettings:
    """How to read a time that has no offset."""

    input_time_zone: str = setting("UTC", "Time zone of dates and times with no offset, such as Asia/Seoul.")

    def __post_init__(self) -> None:
        try:
            _ = self.zone
        except (KeyError, ValueError, OSError) as error:
            raise SettingsError(
                f'input_time_zone is "{self.input_time_zone}", but must be a name such as UTC or Asia/Seoul.'
            ) from error

    @cached_property
    def zone(self) -> tzinfo:
        return UTC if self.input_time_zone == "UTC" else ZoneInfo(self.input_time_zone)


def parse_timestamp(value: object, zone: tzinfo) -> datetime | None:
    """RFC 3339, ISO 8601 or time since the epoch, with an offset. None if it is none of these."""
    if type(value) is int or type(value) is float:
        return _since_epoch(value)
    if type(value) is not str or len(value) > _LONGEST:
        return None
    value = value.strip()
    if number := _NUMBER.fullmatch(value):
        return _since_epoch(float(value) if number[1] else int(value))
    try:
        moment = datetime.fromisoformat(value)
    except ValueError:
        plain = _ZONE_NAME.sub("", _LEAP_SECOND.sub("59", value.upper())).replace(" UTC", "Z")
        try:
            moment = datetime.fromisoformat(plain)
        except ValueError:
            return None
    if not 1000 <= moment.year < 9999:  # Such years stand for "unset", and overflow in another zone.
        return None
    offset = moment.utcoffset()
    if offset is None:
        return moment.replace(tzinfo=zone)
    return None if offset.seconds % 60 or offset.microseconds else moment  # RFC 3339 could not write it back.


def _since_epoch(number: float) -> datetime | None:
    for per_second in (1, 10**3, 10**6, 10**9):
        if _FIRST_SECOND * per_second <= number < _LAST_SECOND * per_second:
            return _EPOCH + timedelta(0, 0, number * 10**6 // per_second)
    return None
