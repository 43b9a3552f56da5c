import inspect
import re
import sys
from pathlib import Path

import tui_ir
from tui_ir.engine import search

ENGINE = Path(search.__file__).parent
STEPS = {"parse", "InvertedIndex.postings", "Weights.__init__", "FormulaScorer._sums", "rank"}


def test_a_query_takes_its_steps_in_the_five_files_that_search_py_names():
    collection = tui_ir.open(["sun and sea", "sea", "bread"], language="en")
    collection.search("bread", k=None)
    taken, crossed = set(), set()

    def note_the_way_to_a_step(frame, event, _argument):
        if event == "call" and frame.f_code.co_qualname in STEPS:
            taken.add(frame.f_code.co_qualname)
            crossed.update(Path(caller.filename) for caller in inspect.getouterframes(frame, 0))

    sys.setprofile(note_the_way_to_a_step)
    try:
        hits = collection.search("sun sea", k=None)
    finally:
        sys.setprofile(None)

    assert [hit.id for hit in hits] == ["0", "1"] and taken == STEPS
    named = {ENGINE / name for name in re.findall(r"^\d\. `(\S+\.py)`", search.__doc__, re.M)}
    # The cache only calls back the function that it was given.
    files = {path for path in crossed if path.is_relative_to(ENGINE)} - {ENGINE / "index/cache.py"}
    assert files == {ENGINE / "search.py", *named} and len(files) == 5
