from datetime import datetime

import pytest

import tui_ir
from tui_ir.engine.query import filters
from tui_ir.engine.values.dates import parse_span

NOW = datetime(2010, 9, 22, 14, 30, 15)  # A Wednesday.
PERIODS = [
    ("2005", "2005-01-01", "2006-01-01"),
    ("200503", "2005-03-01", "2005-04-01"),
    ("20050912", "2005-09-12", "2005-09-13"),
    ("2005 sept 12th", "2005-09-12", "2005-09-13"),
    ("june 23 1978", "1978-06-23", "1978-06-24"),
    ("23 mar 2005", "2005-03-23", "2005-03-24"),
    ("july 1985", "1985-07-01", "1985-08-01"),
    ("sep 12", "2010-09-12", "2010-09-13"),
    ("today", "2010-09-22", "2010-09-23"),
    ("yesterday", "2010-09-21", "2010-09-22"),
    ("tomorrow", "2010-09-23", "2010-09-24"),
    ("now", "2010-09-22 14:30:15", "2010-09-22 14:30:16"),
    ("next friday", "2010-09-24", "2010-09-25"),
    ("last tuesday", "2010-09-21", "2010-09-22"),
    ("last wednesday", "2010-09-15", "2010-09-16"),
    ("last week", "2010-09-13", "2010-09-20"),
    ("5am", "2010-09-22 05:00", "2010-09-22 06:00"),
    ("12am", "2010-09-22 00:00", "2010-09-22 01:00"),
    ("10:25:54", "2010-09-22 10:25:54", "2010-09-22 10:25:55"),
    ("23:12", "2010-09-22 23:12", "2010-09-22 23:13"),
    ("8 PM", "2010-09-22 20:00", "2010-09-22 21:00"),
    ("4:46 am oct 31 2010", "2010-10-31 04:46", "2010-10-31 04:47"),
    ("last tuesday to today", "2010-09-21", "2010-09-23"),
    ("today to next friday", "2010-09-22", "2010-09-25"),
    ("jan 2005 to feb 2008", "2005-01-01", "2008-03-01"),
    ("march to june 2005", "2005-03-01", "2005-07-01"),
    ("-1 week to now", "2010-09-15 14:30:15", "2010-09-22 14:30:16"),
    ("now to +2h", "2010-09-22 14:30:15", "2010-09-22 16:30:16"),
    ("-1y6mo to +2 yrs 23d", "2009-03-22 14:30:15", "2012-10-15 14:30:16"),
    ("3 days ago", "2010-09-19", "2010-09-20"),
    ("ayer", "2010-09-21", "2010-09-22"),
    ("23 de marzo de 2005", "2005-03-23", "2005-03-24"),
    ("el próximo viernes", "2010-09-24", "2010-09-25"),
    ("hace 2 semanas", "2010-09-08", "2010-09-09"),
    ("de enero a marzo de 2005", "2005-01-01", "2005-04-01"),
    ("del 3 al 5 de marzo de 2005", "2005-03-03", "2005-03-06"),
]


@pytest.fixture
def edges(monkeypatch):
    """Searches documents dated at the given moments, with the clock stopped."""

    class Stopped(datetime):
        @classmethod
        def now(cls):
            return NOW

    monkeypatch.setattr(filters, "datetime", Stopped)

    def search(query, *moments):
        rows = [{"text": "sun sea", "date": moment} for moment in moments]
        return [hit.doc for hit in tui_ir.open(rows, language="en").search(query)]

    return search


@pytest.mark.parametrize(("text", "start", "end"), PERIODS, ids=[row[0] for row in PERIODS])
def test_a_date_stands_for_its_whole_period(edges, text, start, end):
    start, end = map(datetime.fromisoformat, (start, end))
    assert parse_span(text, NOW, None) == (start, end)
    second = datetime(1, 1, 1, second=1) - datetime.min
    for query in (f'date:"{text}"', f"date:'{text}'", f"(date:{text} AND sun)", f"date:{text} sea"):
        assert edges(query, start - second, start, end - second, end) == [1, 2], query


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("date:[october 2005 TO feb 2008]", [1, 2]),
        ("date:{october 2005 TO feb 2008}", []),
        ("date:[sep TO oct 2005]", [0, 1]),
        ("date:{20050930TO]", [1, 2, 3]),
        ('date:>"feb 2008"', [3]),
        ("date:<=feb 2008", [0, 1, 2]),
        ("date:2005 sea", [0, 1]),
        ("date:2005 october", [1]),
        ("date:2005 mar sun", [0, 1]),
        ("date:[-3y to now]", [2, 3]),
    ],
)
def test_ends_of_ranges(edges, query, found):
    assert edges(query, "2005-09-30 23:59", "2005-10-01", "2008-02-29 23:59", "2008-03-01") == found


@pytest.mark.parametrize("text", ["feb 30 2005", "13pm", "25:00", "2005-13", "soon", "+9999 years"])
def test_impossible_dates(text):
    assert parse_span(text, NOW, None) is None
