"""How far a date reaches when it is typed without quotes, as in `date:june 23 1978 storm`."""

import re
from datetime import datetime

from tui_ir.engine.values.dates import Period, parse_span

_MOST_WORDS = 16
_MORE_WORDS = re.compile(rf"(?:\s+[\w+:,./-]+(?![^\s)^])){{0,{_MOST_WORDS}}}")


def end_of_date(text: str, start: int, end: int) -> int:
    """Where the date ends whose first word is `text[start:end]`."""
    now = datetime.now()

    def period(stop: int) -> Period | None:
        return parse_span(text[start:stop].lstrip("<>="), now, day_first=True)

    more = _MORE_WORDS.match(text, end)
    assert more
    stops = [end + word.end() for word in re.finditer(r"\S+", more[0])]
    if text[start:end][-4:].isdigit() and re.match(r"(?i)\s+mar\b(?! +\d)", more[0]):
        # In `fecha:2005 mar` the second word is more likely the sea than a month.
        return end
    meaning = period(end)
    for stop in stops:
        # A word that changes nothing, such as `sun` or `the`, is left to be searched.
        if (longer := period(stop)) and longer != meaning:
            meaning, end = longer, stop
    return end
