"""Durations and sizes as people type them."""

import re
from datetime import timedelta

from recdb.errors import RecdbError

_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86400, "w": 604800}
_PART = (
    r"(\d+(?:\.\d+)?) *(s(?:ec(?:ond)?s?)?|m(?:in(?:ute)?s?)?|h(?:ours?)?|d(?:ays?)?|w(?:eeks?)?)"
)


def duration(text: str) -> timedelta:
    """'90s', '15m', '1h30m' or '2 days'."""
    lowered = text.strip().lower()
    seconds = sum(float(amount) * _SECONDS[unit[0]] for amount, unit in re.findall(_PART, lowered))
    if not re.fullmatch(f"({_PART} *)+", lowered) or not 0 < seconds < 1e10:
        raise RecdbError(f"{text!r} is not a duration. Write one like 30s, 15m, 1h or 1d.")
    return timedelta(seconds=seconds)


def size_in_bytes(size: int | str) -> int:
    """A number of bytes, or text such as '4GB' or '512MiB'."""
    parts = re.fullmatch(r"(\d+(?:\.\d+)?) *(?:([kmgt])(i?))?b?", str(size).strip().lower())
    if parts is None or not float(parts[1]):
        raise RecdbError(f"{size!r} is not a size. Write one like 500MB or 4GB.")
    return int(float(parts[1]) * (1024 if parts[3] else 1000) ** " kmgt".index(parts[2] or " "))
