"""Indexes that `push` did not make, with the settings and mappings that teams give them."""

import random
from datetime import UTC, datetime

import pytest

import tui_ir

DFS = "_search?search_type=dfs_query_then_fetch"
SIX_WORDS = "red kettle with steel handle lid"


def ids(ranking):
    return [hit.id for hit in ranking]


def marked(collection, ranking, id):
    """The positions of the marked words in a document's text."""
    ranking.fetch([doc := collection.index.find(id)])
    return [position for term in ranking.terms for position in term.places(doc).get("text", ())]


def test_a_low_highlight_limit_stops_no_search(cluster, command):
    documents = {"short": {"text": "a red fox"}, "long": {"text": "fox " + "and so on " * 50}}
    url = cluster.index(documents, settings={"highlight.max_analyzed_offset": 100})
    collection = tui_ir.open(url)
    ranking = collection.search("fox")
    assert (marked(collection, ranking, "short"), marked(collection, ranking, "long")) == ([2], [0])
    assert len(command.json("search", url, "fox")["hits"]) == 2


@pytest.mark.parametrize("query", [SIX_WORDS, f"{SIX_WORDS} -green kett*"])
def test_many_sparse_fields_score_as_if_there_were_no_clause_limit(query, cluster):
    documents = {
        "1": {"text": "red kettle", "f7": "steel lid"},
        "2": {"text": "blue pan", "f150": "red handle", "f151": "kettles"},
        "3": {"text": "green kettle", "f9": "glass"},
    }
    wide = cluster.index(documents, {f"f{n}": {"type": "text"} for n in range(200)})
    found, expected = (tui_ir.open(url).search(query) for url in (wide, cluster.index(documents)))
    assert [(h.id, h.score) for h in found] == [(h.id, h.score) for h in expected] != []
    assert not found.notes and found.explain("1").contributions["lid"] > 0


@pytest.mark.parametrize("operator", ["or", "and"])
def test_many_fields_that_all_hold_the_words_count_as_one(operator, cluster):
    texts = {"all": SIX_WORDS, "one": "a red pan", "none": "a blue pan"}
    documents = {id: {f"f{n}": text for n in range(201)} for id, text in texts.items()}
    ranking = tui_ir.open(cluster.index(documents)).search(SIX_WORDS, operator=operator)
    assert ids(ranking) == (["all", "one"] if operator == "or" else ["all"])
    assert "count as one" in ranking.notes[0]
    assert list(ranking.explain("all").contributions) == SIX_WORDS.split()


def test_a_long_topic_is_answered_and_one_beyond_the_limit_is_named(cluster, command, write):
    url = cluster.index({"1": dict.fromkeys(("title", "text", "notes", "more"), "w1 w2")})
    qrels = "--qrels", write("qrels.txt", "short 0 1 1\nlong 0 1 1\n")

    def topics(length):
        words = " ".join(f"w{n}" for n in range(length))
        return "--topics", write(f"{length}.tsv", f"short\tw1\nlong\t{words}\n")

    assert command.json("eval", url, *topics(400), *qrels)["systems"][0]["mean"]["AP"] == 1
    refusal = command.refusal("eval", url, *topics(1100), *qrels)
    assert "more words than the server allows" in refusal and "topic long" in refusal


@pytest.mark.parametrize("window", [7, 50])
def test_a_small_result_window_changes_no_answer(window, cluster):
    rng = random.Random(window)
    documents = {str(n): {"text": "fox " + "pad " * rng.randrange(9)} for n in range(130)}
    small = tui_ir.open(cluster.index(documents, settings={"max_result_window": window}))
    body = {"query": {"match": {"text": "fox"}}, "size": 130}
    direct = cluster("POST", f"{cluster.index(documents)}/{DFS}", body)["hits"]["hits"]
    ranking = small.search("fox", k=100)
    assert [(h.id, h.score) for h in ranking] == [(h["_id"], h["_score"]) for h in direct[:100]]
    assert ranking.total == len(small.search("fox", k=None)) == 130
    assert sorted(small) == sorted(small.ids_of(small.browse(range(130)))) == sorted(documents)
    ranking.fetch(map(small.index.find, documents))
    for rank, hit in list(enumerate(direct, 1))[::9]:
        assert small.search("fox", k=1).rank_of(hit["_id"]) == rank
        assert ranking.explain(hit["_id"]).score == hit["_score"]


def test_a_failed_page_of_a_scroll_loses_no_hit(cluster, relay):
    documents = {str(n): {"text": "fox"} for n in range(30)}
    url = cluster.index(documents, settings={"max_result_window": 10})

    def lose_one_answer(method, path, data):
        if (method, path) == ("POST", "/_search/scroll"):
            cluster.send(method, path, data)
            relay.meddle = lambda *_request: None
            return 503, {}
        return None

    relay.meddle = lose_one_answer
    assert sorted(ids(tui_ir.open(relay.to(url)).search("fox", k=None))) == sorted(documents)


def test_explain_finds_a_rank_without_listing_the_matches(cluster, relay, command):
    url = cluster.index({str(n): {"text": "fox " + "pad " * (n % 30)} for n in range(300)})
    last = tui_ir.open(url).search("fox", k=None)[-1].id
    assert command.json("explain", relay.to(url), "fox", last)["rank"] == 300
    searches = [data for _method, _path, data in relay.requests if data and b"fox" in data]
    listed = [cluster("POST", f"{url}/{DFS}", data)["hits"]["hits"] for data in searches]
    assert sum(map(len, listed)) < 50


@pytest.mark.parametrize(
    ("mapping", "write_date"),
    [
        ({"format": "epoch_millis"}, lambda moment: int(moment.timestamp() * 1000)),
        ({"format": "epoch_second"}, lambda moment: int(moment.timestamp())),
        ({"format": "dd/MM/yyyy HH:mm"}, lambda moment: f"{moment:%d/%m/%Y %H:%M}"),
        ({"format": "yyyyMMdd"}, lambda moment: f"{moment:%Y%m%d}"),
        ({"type": "date_nanos"}, datetime.isoformat),
    ],
)
def test_a_date_filter_works_whatever_the_field_s_format(mapping, write_date, cluster):
    days = {"a": (2019, 12, 31, 23), "b": (2020, 1, 1), "c": (2020, 2, 29, 12), "d": (2021, 3, 4)}
    documents = {
        id: {"text": "news", "day": write_date(datetime(*day, tzinfo=UTC))}
        for id, day in days.items()
    }
    news = tui_ir.open(cluster.index(documents, {"day": {"type": "date"} | mapping}))
    for clause, expected in {
        "day:2020": "bc",
        "day:2020-02-29": "c",
        "day:>2020-01": "cd",
        "day:[2019-12-31 TO 2020-02-29}": "ab",
        'day:"march 2021"': "d",
        "day:<today": "abcd",
    }.items():
        assert sorted(ids(news.search(f"news {clause}"))) == list(expected), clause
        assert sorted(ids(news.search("news", filter=clause))) == list(expected), clause
    with pytest.raises(tui_ir.QueryError, match="holds dates"):
        news.search("news day:soon")


def test_numbers_are_compared_at_the_field_s_precision(cluster):
    documents = {
        "a": {"text": "pan", "price": 9.99, "order": 2**60},
        "b": {"text": "pan", "price": 10.1, "order": 2**60 + 1},
    }
    shop = tui_ir.open(cluster.index(documents))
    clauses = "price:9.99", "price:<=9.99", "price:>9.99", "price:>=10.1", f"order:{2**60 + 1}"
    assert [ids(shop.search(clause)) for clause in clauses] == [["a"], ["a"], ["b"], ["b"], ["b"]]


def test_a_field_alias_is_searched_filtered_sorted_and_counted(cluster):
    documents = {
        "a": {"title": "red pan", "price": 5, "maker": "Lugo Ware"},
        "b": {"title": "red red kettle", "price": 20, "maker": "Vigo"},
    }
    keyword_twin = {"type": "text", "fields": {"raw": {"type": "keyword"}}}
    properties = {"title": {"type": "text"}, "price": {"type": "long"}, "maker": keyword_twin}
    paths = {"name": "title", "cost": "price", "brand": "maker"}
    aliases = {name: {"type": "alias", "path": path} for name, path in paths.items()}
    shop = tui_ir.open(cluster.index(documents, properties | aliases))
    assert set(shop.fields) == set(properties)
    assert ids(shop.search("name:pan")) == ids(shop.search("red cost:<10")) == ["a"]
    assert ids(shop.search("red", sort="cost")) == ids(shop.search("red", sort="brand")) == [*"ab"]
    assert shop.search("red").counts("brand") == {"Lugo Ware": 1, "Vigo": 1}
    assert ids(shop.search('brand:="lugo ware"')) == ["a"] and not shop.search("brand:=lugo")
    assert list(shop.search("red", fields="name").scores) == list(shop.search("red").scores)


def test_indexes_that_differ_are_read_as_one_by_pattern_list_or_alias(cluster, command):
    stem = cluster.new_url()
    name = stem.rpartition("/")[2]
    cluster.index({"a": {"text": "storm", "views": 7}}, url=f"{stem}-2023")
    cluster.index({"b": {"text": "storm", "views": 2.5, "desk": "Sea"}}, url=f"{stem}-2024")
    cluster.index({"c": {"text": "storm", "lead": "hail"}}, url=f"{stem}-2025")
    cluster("PUT", f"{stem}-*/_alias/{name}")
    for url in stem, f"{stem}-*", f"{stem}-2023,{name}-2024,{name}-2025":
        news = tui_ir.open(url)
        assert sorted(news) == [*"abc"] and ids(news.search("hail")) == ["c"]
        assert ids(news.search("storm", sort="views")) == [*"bac"]
        assert ids(news.search("storm", sort="-views")) == [*"abc"]
        assert ids(news.search("storm", sort="desk"))[0] == "b"
        assert ids(news.search("storm views:>3")) == ["a"]
        assert news.search("storm").counts("desk") == {"Sea": 1}
    assert "no such index" in command.refusal("inspect", f"{stem}-19*")
