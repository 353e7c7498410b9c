"""Reads a time zone as people give it, and knows when it is night there.

A zone is a name of the tz database, or an offset such as `UTC+05:30`.
"""

import re
from collections.abc import Mapping
from datetime import UTC, datetime, time, timedelta, timezone, tzinfo
from functools import cache
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError, available_timezones

from sd_core.text.spelling import fold

NIGHT_FALLS, MORNING = 22, 8
_OFFSET = re.compile(r"(?:utc|gmt)? ?(?P<sign>[+-]) ?(?P<hours>\d\d?)(?::?(?P<minutes>[0-5]\d))?")
_CLOCK = re.compile(
    r"[^\d+-]*(?P<hours>[01]?\d|2[0-3])(?:[:.h ](?P<minutes>[0-5]\d))?"
    r" ?(?:(?P<half>[ap])\.? ?m\b)?[^\d+-]*"
)
_QUARTER, _DAY = 15, 24 * 60
_WESTMOST, _EASTMOST = -11 * 60, 14 * 60
_CONTINENTS = ("Africa", "America", "Asia", "Atlantic", "Australia", "Europe", "Indian", "Pacific")


def morning_after(when: float, zone: str) -> float:
    """That time itself by day, or with no zone. In the night, the time at which it ends."""
    local = local_time(when, zone)
    if not zone or MORNING <= local.hour < NIGHT_FALLS:
        return when
    day = local.date() + timedelta(days=local.hour >= NIGHT_FALLS)
    return datetime.combine(day, time(MORNING), local.tzinfo).timestamp()


def local_time(when: float, zone: str) -> datetime:
    return datetime.fromtimestamp(when, _rules_of(zone))


def is_offset(zone: str) -> bool:
    """Such a zone knows no summer time."""
    return zone.startswith(("UTC+", "UTC-"))


def place_key(text: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", fold(text)))


@cache
def zones_by_name() -> Mapping[str, str]:
    """By their whole name and by their city. `EST` and its like are left out: they never change."""
    zones = sorted(each for each in available_timezones() if each.startswith(_CONTINENTS))
    cities = {place_key(zone.rpartition("/")[2]): zone for zone in zones}
    return cities | {place_key(zone): zone for zone in zones} | {"utc": "UTC", "gmt": "UTC"}


def read_offset(text: str, now: float) -> str | None:
    """From `UTC+2`, or from what the clock says there, such as `14:30` or `2:30 pm`."""
    if (minutes := _written_offset(typed := fold(text))) is None and (
        clock := _CLOCK.fullmatch(typed)
    ):
        hours = int(clock["hours"])
        hours = hours % 12 + 12 * (clock["half"] == "p") if clock["half"] else hours
        ahead = hours * 60 + int(clock["minutes"] or 0) - now / 60
        unit = _QUARTER if clock["minutes"] else 60
        minutes = (round(ahead / unit) * unit - _WESTMOST) % _DAY + _WESTMOST
    if minutes is None or not _WESTMOST - 60 <= minutes <= _EASTMOST:
        return None
    return f"UTC{'-' if minutes < 0 else '+'}{abs(minutes) // 60:02}:{abs(minutes) % 60:02}"


def _written_offset(typed: str) -> int | None:
    if not (found := _OFFSET.fullmatch(typed)):
        return None
    return int(found["sign"] + "1") * (int(found["hours"]) * 60 + int(found["minutes"] or 0))


def _rules_of(zone: str) -> tzinfo:
    if (minutes := _written_offset(zone.lower())) is not None:
        return timezone(timedelta(minutes=minutes))
    try:
        return ZoneInfo(zone) if zone else UTC
    except (ZoneInfoNotFoundError, ValueError):
        # The store may have come from a machine that knows more zones.
        return UTC
