import json

import pytest

import tui_ir

SALT, SAND = {"name": "Salt", "year": 1990}, {"name": "Sand", "year": 2005}
BOTH = {"7": SALT, "9": SAND}
HITS = [{"_index": "i", "_id": id, "_score": 1, "_source": row} for id, row in BOTH.items()]
ROWS = [{"id": id} | row for id, row in BOTH.items()]


def lines(*values):
    return "".join(json.dumps(value) + "\n" for value in values)


def read(source):
    collection = tui_ir.open(source)
    return {id: collection[id] for id in collection}


FORMS = {
    "bulk": lines({"index": {"_id": 7}}, SALT, {"create": {"_index": "i", "_id": "9"}}, SAND),
    "bulk without ids": lines({"index": {}}, ROWS[0], {"index": {}}, ROWS[1]),
    "bulk with edits": lines(
        *({"index": {"_id": 7}}, SAND, {"index": {"_id": 7}}, SALT, {"index": {"_id": 8}}, SALT),
        *({"delete": {"_id": 8}}, {"index": {"_id": 9}}, {"name": "Sand"}),
        *({"update": {"_id": 9}}, {"doc": {"year": 2005}}, {"create": {"_id": 9}}, SALT),
    ),
    "dump": lines(*HITS),
    "array of hits": json.dumps(HITS),
    "response": json.dumps({"took": 1, "_shards": {}, "hits": {"total": {}, "hits": HITS}}),
    "pages of responses": lines(*({"hits": {"hits": part}} for part in (HITS[:1], HITS[1:], []))),
    "Solr": json.dumps(
        {"responseHeader": {}, "response": {"docs": [row | {"_version_": 1} for row in ROWS]}}
    ),
    "mongoexport": lines(
        {"_id": {"$oid": "7"}, "name": "Salt", "year": {"$numberInt": "1990"}},
        {"_id": {"$numberLong": "9"}, "name": "Sand", "year": 2005},
    ),
    "indented objects": "\n".join(json.dumps(row, indent=1) for row in ROWS),
    "pandas": '{"name":{"7":"Salt","9":"Sand"},"year":{"7":1990,"9":2005}}',
    "pandas with ids": '{"id":{"0":7,"1":9},"name":{"0":"Salt","1":"Sand"},'
    '"year":{"0":1990,"1":2005}}',
    "pandas by index": json.dumps(BOTH),
    "pandas split": '{"columns":["id","name","year"],"index":[0,1],'
    '"data":[[7,"Salt",1990],[9,"Sand",2005]]}',
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_documents_alone_and_in_a_folder(write, form):
    path = write("d/a.json", FORMS[form])
    write("d/b.txt", "clay")
    assert read(path) == BOTH
    assert read(path.parent) == BOTH | {"b.txt": {"text": "clay"}}


def test_a_frame_whose_rows_have_names(write):
    path = write("a.json", '{"text":{"a":"sol","b":"mar"},"n":{"a":1,"b":2}}')
    assert read(path) == {"a": {"text": "sol", "n": 1}, "b": {"text": "mar", "n": 2}}


def test_mongo_dates_compare_in_either_mode(write):
    dates = ["2001-09-09T01:46:40Z", {"$numberLong": "1600000000000"}]
    path = write("a.jsonl", lines(*({"_id": n, "at": {"$date": d}} for n, d in enumerate(dates))))
    assert [hit.id for hit in tui_ir.open(path).search("at:>2019")] == ["1"]


@pytest.mark.parametrize(
    ("rest", "message"), [([SALT, SAND], "line 3: a bulk file needs"), ([], "line 1: this action")]
)
def test_a_bulk_file_out_of_step_is_refused(write, rest, message):
    with pytest.raises(tui_ir.SourceError, match=message):
        read(write("a.ndjson", lines({"index": {}}, *rest)))


DEEP = {
    "a.json": lambda n: '[{"text":"x","a":' + '{"a":' * n + "1" + "}" * n + "}]",
    "a.jsonl": lambda n: '{"text":"x"}\n{"text":"y","a":' + "[" * n + "]" * n + "}\n",
    "nan.jsonl": lambda n: '{"text":"y","n":NaN,"a":' + "[" * n + "]" * n + "}\n",
    "a.ipynb": lambda n: '{"cells":[],"a":' + "[" * n + "]" * n + "}",
    "a.xml": lambda n: "<a><b/>" * n + "x" + "</a>" * n,
    "a.sgm": lambda n: "<r>x</r><r>" + "<a>" * n + "</r>",
}


@pytest.mark.parametrize("name", DEEP)
@pytest.mark.parametrize("depth", [195, 300, 1000, 100_000])
def test_deep_nesting_does_not_stop_a_folder(folder, name, depth):
    collection = tui_ir.open(folder({name: DEEP[name](depth), "z.txt": "ghost"}))
    assert [hit.id for hit in collection.search("ghost")] == ["z.txt"]
    reasons = [why for _name, why in collection.source.skipped]
    assert ["nested over 200" in why for why in reasons] == [True] * (depth > 200)
