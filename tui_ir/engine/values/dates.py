"""Dates in English and Spanish. Each stands for its whole period: `july 1985` is 31 days."""

import re
from calendar import monthrange
from datetime import UTC, date, datetime, timedelta, timezone
from typing import NamedTuple

from tui_ir.engine.analysis.words import fold


def _numbered(*lists: str) -> dict[str, int]:
    return {name: n for names in lists for n, name in enumerate(names.split())}


_MONTHS = _numbered(
    "january february march april may june july august september october november december",
    "enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre",
    "jan feb mar apr may jun jul aug sep oct nov dec",
    "ene feb mar abr may jun jul ago sept oct nov dic",
) | {"setiembre": 8}
_WEEKDAYS = _numbered(
    "monday tuesday wednesday thursday friday saturday sunday",
    "lunes martes miercoles jueves viernes sabado domingo",
    "mon tue wed thu fri sat sun",
)
_UNITS = {
    name: unit
    for unit, names in {
        "years": "y yr yrs year years año años ano anos",
        "months": "mo mos mon month months mes meses",
        "weeks": "w wk wks week weeks semana semanas",
        "days": "d day days dia dias",
        "hours": "h hr hrs hour hours hora horas",
        "minutes": "m min mins minute minutes minuto minutos",
        "seconds": "s sec secs second seconds segundo segundos",
    }.items()
    for name in names.split()
}
_DAYS_AWAY = {
    "today": 0, "yesterday": -1, "tomorrow": 1,
    "hoy": 0, "ayer": -1, "anteayer": -2, "mañana": 1, "manana": 1, "pasado mañana": 2,
}  # fmt: skip
_DIRECTIONS = {
    "this": 0, "last": -1, "next": 1,
    "este": 0, "esta": 0, "pasado": -1, "pasada": -1, "proximo": 1, "proxima": 1, "viene": 1,
}  # fmt: skip
_FILLERS = {"de", "del", "el", "la", "las", "a", "que", "of", "the", "at", "on"}

_OFFSET = re.compile(r"(?:([-+])|(hace)|in|dentro de)?\s*((?:\d{1,6}\s*[a-zñ]+\s*)+?)(ago)?")
_TIME = re.compile(
    r"(?:(?<=\d)t|(?<![\d:/.-]))(\d\d?)(?=:\d\d|\s*[ap]\.?\s?m\b)(?::(\d\d))?(?::(\d\d)(?:[.,]\d+)?)?"
    r"\s*(?:([ap])\.?\s?m\b\.?)?\s*(?P<utc>z\b|utc\b|gmt\b)?"
    r"\s*(?:(?P<sign>[-+])(?P<hours>[01]\d|\d(?!\d))(?::?(?P<minutes>[0-5]\d))?\b)?"
    r"(?:\s*\([\w ]+\))?"
)
_SPAN = re.compile(r"(?:(?:from|desde|del?) )?(.+?) (?:to|hasta|al|a(?! las? \d)) (.+)")
_EPOCH = datetime(1970, 1, 1)
_NONE = timedelta()

_DAY_NUMBER = re.compile(r"[1-7]\d{4}(?:[.,]\d+)?", re.ASCII)
_DAY_ZERO = datetime(1899, 12, 30)


class AmbiguousDate(ValueError):
    """A date like `01/02/2024`, when nothing says whether the day or the month is first."""


class Period(NamedTuple):
    """A stretch of time, such as a year, a day or a second."""

    start: datetime
    end: datetime
    """The first moment after it."""


def seconds(moment: datetime) -> float:
    """The instant, as seconds since 1970. A time without a zone counts as UTC."""
    return (moment.replace(tzinfo=None) - _EPOCH - (moment.utcoffset() or _NONE)).total_seconds()


def zone_of(value: object) -> timezone | None:
    """The zone in which a document's date is written, if it names one."""
    time = _TIME.search(str(value).lower())
    if not time or not time["sign"]:
        return UTC if time and time["utc"] else None
    offset = timedelta(hours=int(time["hours"]), minutes=int(time["minutes"] or 0))
    return timezone(-offset if time["sign"] == "-" else offset)


def utc_offset(value: object) -> float:
    """How many seconds ahead of UTC a document's date is written."""
    return (zone_of(value) or UTC).utcoffset(None).total_seconds()


def moment_at(seconds: float) -> datetime:
    return _EPOCH + timedelta(seconds=seconds)


def _shifted(moment: datetime, unit: str, amount: int) -> datetime:
    if unit not in ("years", "months"):
        return moment + timedelta(**{unit: amount})
    year, month = divmod(
        moment.year * 12 + moment.month - 1 + amount * (12 if unit == "years" else 1), 12
    )
    return moment.replace(year, month + 1, min(moment.day, monthrange(year, month + 1)[1]))


def _lasting(start: datetime, unit: str) -> Period:
    try:
        return Period(start, _shifted(start, unit, 1))
    except (ValueError, OverflowError):
        return Period(start, datetime.max)


def _calendar(*parts: int) -> Period:
    """The period that a year, a year and a month, and so on down to the second, stand for."""
    unit = ("years", "months", "days", "hours", "minutes", "seconds")[len(parts) - 1]
    year, month, day, hour, minute, second = (*parts, *(1, 1, 1, 0, 0, 0)[len(parts) :])
    return _lasting(datetime(year, month, day, hour, minute, second), unit)


def _around(moment: datetime, unit: str) -> Period:
    if unit == "weeks":
        return _lasting(_around(moment - timedelta(moment.weekday()), "days").start, unit)
    return _calendar(
        *moment.timetuple()[
            : ("years", "months", "days", "hours", "minutes", "seconds").index(unit) + 1
        ]
    )


def parse_period(text: str, now: datetime | None, day_first: bool | None = None) -> Period | None:
    """None if `text` is no date. With no `now`, only dates that name their year are."""
    try:
        return _period(" ".join(fold(text).split()), now, day_first)
    except AmbiguousDate:
        raise
    except (ValueError, OverflowError):
        return None


def parse_span(text: str, now: datetime, day_first: bool | None) -> Period | None:
    """A period, or two with `to` between them: from the start of one to the end of the other."""
    text = " ".join(fold(text).split())
    if not (ends := _SPAN.fullmatch(text)):
        period = parse_period(text, now, day_first)
        # Nobody who asks for "3 days ago" means one second of it.
        return _around(period.start, "days") if period and _offset(text, now) else period
    first = parse_period(completed_start(ends[1], ends[2]), now, day_first)
    last = parse_period(ends[2], now, day_first)
    if first and last and not _TIME.sub("", ends[2]).strip():
        last = parse_period(ends[2], first.start, day_first)
    return Period(first.start, last.end) if first and last else None


def completed_start(first: str, last: str) -> str:
    """The start of a span such as `march to june 2005` or `3 to 5 june`, in full."""
    if re.fullmatch(r"\d\d?", first) and (after_day := re.fullmatch(r"\d\d?( .+)", last)):
        return first + after_day[1]
    year = re.search(r"\b\d{4}\b", last)
    if year and _MONTHS.keys() & fold(first).split() and not parse_period(first, None, True):
        return f"{first} {year[0]}"
    return first


def is_day_number(value: object) -> bool:
    """Whether it may be a date from 1927 to 2099, as a spreadsheet counts: 38415 is 2005-03-04."""
    text = str(value)
    return bool(_DAY_NUMBER.fullmatch(text)) and text < "73051"


def parse_day_number(value: object) -> float | None:
    """A date, as seconds, in a column that is known to hold day numbers."""
    if not is_day_number(value):
        return parse_moment(value, None)
    return seconds(_DAY_ZERO) + round(float(str(value).replace(",", ".")) * 86400)


def parse_moment(value: object, day_first: bool | None) -> float | None:
    """A document's date, as seconds."""
    if isinstance(value, date):
        return seconds(value if isinstance(value, datetime) else datetime(*value.timetuple()[:3]))
    text = str(value).strip()
    if len(text) >= 10 and text[4] == "-" == text[7]:
        try:
            return seconds(datetime.fromisoformat(text))
        except ValueError:
            pass
    period = parse_period(text, None, day_first)
    return period and seconds(period.start)


def _period(text: str, now: datetime | None, day_first: bool | None) -> Period | None:
    if now and (moment := now if text in ("now", "ahora") else _offset(text, now)):
        return _around(moment, "seconds")
    text = re.sub(
        r"\b(noon|mediodia)\b", "12:00", re.sub(r"\b(midnight|medianoche)\b", "0:00", text)
    )
    if not (time := _TIME.search(text)):
        return _date(text, now, day_first)
    rest = f"{text[: time.start()]} {text[time.end() :]}"
    is_bare = not set(rest.replace(",", " ").split()) - _FILLERS
    day = _date("today" if is_bare else rest, now, day_first)
    hour, *finer = (int(part) for part in time.groups()[:3] if part)
    if day is None or day.end - day.start != timedelta(1) or (time[4] and not 1 <= hour <= 12):
        return None
    hour = hour % 12 + 12 * (time[4] == "p") if time[4] else hour
    period = _calendar(*day.start.timetuple()[:3], hour, *finer)
    return Period(*(moment - timedelta(seconds=utc_offset(text)) for moment in period))


def _offset(text: str, now: datetime) -> datetime | None:
    """`-1y6mo`, `+2 hours`, `3 days ago`, `hace 2 semanas`."""
    found = _OFFSET.fullmatch(text) if len(text) < 60 else None
    if not found or (text[0].isdigit() and not found[4]):
        return None
    sign = -1 if found[1] == "-" or found[2] or found[4] else 1
    for amount, unit in re.findall(r"(\d+)\s*([a-zñ]+)", found[3]):
        if unit not in _UNITS:
            return None
        now = _shifted(now, _UNITS[unit], sign * int(amount))
    return now


def _date(text: str, now: datetime | None, day_first: bool | None) -> Period | None:
    text = re.sub(r"(?<=\d)(st|nd|rd|th|o)\b", "", text).strip(" ,")
    if re.fullmatch(r"\d{4}(\d\d){0,5}", text):
        return _calendar(int(text[:4]), *map(int, re.findall(r"\d\d", text[4:])))
    if re.search(r"[^\w ,./'-]|^-", text):
        return None
    tokens = [token for token in re.findall(r"\d+|[^\W\d]+", text) if token not in _FILLERS]
    digits = [token for token in tokens if token.isdigit()]
    words = [
        token for token in tokens if not token.isdigit() and not (digits and token in _WEEKDAYS)
    ]
    if len(words) == 1 and words[0] in _MONTHS:
        return _in_month(_MONTHS[words[0]] + 1, digits, now)
    if digits:
        return None if words else _numeric(digits, "." in text, day_first)
    return _named(words, now) if now else None


def _year(digits: str) -> int:
    if len(digits) not in (2, 4):
        raise ValueError(digits)
    # Records look back much further than they look ahead.
    return int(digits) + (0 if len(digits) == 4 else 1900 if digits >= "40" else 2000)


def _in_month(month: int, digits: list[str], now: datetime | None) -> Period | None:
    match sorted(digits, key=lambda number: len(number) == 4):
        case [day, year]:
            return _calendar(_year(year), month, int(day))
        case [year] if len(year) == 4:
            return _calendar(int(year), month)
        case [] | [_] if now:
            return _calendar(now.year, month, *map(int, digits))
    return None


def _numeric(digits: list[str], dotted: bool, day_first: bool | None) -> Period | None:
    numbers = list(map(int, digits))
    if len(digits) == 2 and not dotted and sorted(map(len, digits)) in ([1, 4], [2, 4]):
        return _calendar(*(numbers if len(digits[0]) == 4 else numbers[::-1]))
    if len(digits) != 3 or (
        dotted and len(digits[0]) != 4 != len(digits[2]) and len(digits[1]) < 2
    ):
        return None
    if len(digits[0]) == 4:
        return _calendar(*numbers)
    first, second, year = numbers[0], numbers[1], _year(digits[2])
    if day_first is None:
        if max(first, second) <= 12 and first != second and min(first, second) and not dotted:
            raise AmbiguousDate
        day_first = second <= 12
    return _calendar(year, second, first) if day_first else _calendar(year, first, second)


def _named(words: list[str], now: datetime) -> Period | None:
    """`ayer`, `next friday`, `la semana pasada`."""
    if (name := " ".join(words)) in _DAYS_AWAY:
        return _around(now + timedelta(_DAYS_AWAY[name]), "days")
    directions = [_DIRECTIONS[word] for word in words if word in _DIRECTIONS]
    match [word for word in words if word not in _DIRECTIONS], directions:
        case [weekday], [] | [_] if weekday in _WEEKDAYS:
            ahead = _WEEKDAYS[weekday] - now.weekday()
            if step := sum(directions):
                ahead = step * (step * ahead % 7 or 7)
            return _around(now + timedelta(ahead), "days")
        case [unit], [step] if unit in _UNITS:
            return _around(_shifted(now, _UNITS[unit], step), _UNITS[unit])
    return None
