import json

import pytest

import tui_ir
from tui_ir.errors import NeedsLocalIndex
from tui_ir.render.inks import Inks
from tui_ir.render.passages import highlights_in

WORDS = "{{query}}"
MATCH = {"match": {"text": WORDS}}
TITLE = {"match": {"title": WORDS}}
PLACE = {"field_value_factor": {"field": "tui_ir_place", "modifier": "log2p"}}
QUERIES = {
    "best fields": {"multi_match": {"query": WORDS, "fields": ["title^3", "text"]}},
    "tie breaker": {"dis_max": {"queries": [MATCH, TITLE], "tie_breaker": 0.3, "boost": 1.5}},
    "bool": {
        "bool": {
            "must": MATCH,
            "filter": {"exists": {"field": "title"}},
            "should": [{"match_phrase": {"text": "strong wind"}}, {"prefix": {"text": "sto"}}],
        }
    },
    "boosting": {"boosting": {"positive": MATCH, "negative": TITLE, "negative_boost": 0.5}},
    "script": {"script_score": {"query": MATCH, "script": {"source": "_score / 2 + 1"}}},
    "constant": {"constant_score": {"filter": MATCH, "boost": 3}},
    "fuzzy": {"match": {"text": {"query": WORDS, "fuzziness": 1}}},
    **{
        f"function {mode}": {"function_score": {"query": MATCH, "boost_mode": mode, **PLACE}}
        for mode in ("multiply", "sum", "avg", "max", "min", "replace")
    },
}
BODIES = {name: {"query": query} for name, query in QUERIES.items()} | {
    f"rescore {mode}": {
        "query": MATCH,
        "rescore": {
            "window_size": 2,
            "query": {"rescore_query": TITLE, "query_weight": 0.7, "score_mode": mode},
        },
    }
    for mode in ("total", "multiply")
}


def ids(ranking):
    return [hit.id for hit in ranking]


@pytest.mark.parametrize("name", BODIES)
def test_a_template_ranks_as_the_server_does_and_shares_add_up(name, cluster, pushed, template):
    url, words = pushed("classroom"), "storm wind rain"
    body = json.loads(json.dumps(BODIES[name]).replace(WORDS, words)) | {"size": 60}
    direct = cluster("POST", f"{url}/_search?search_type=dfs_query_then_fetch", body)["hits"]
    collection, model = tui_ir.open(url), template(BODIES[name])
    ranking = collection.search(words, model, k=60)
    assert [(h.id, h.score) for h in ranking] == [(h["_id"], h["_score"]) for h in direct["hits"]]
    for rank, hit in enumerate(ranking, 1):
        # One that is past the depth that was asked for is explained alike.
        for explained in ranking, collection.search(words, model, k=1):
            explanation = explained.explain(hit.id)
            assert explanation.score == hit.score and explained.rank_of(hit.id) == rank
            assert sum(explanation.contributions.values()) == pytest.approx(hit.score, rel=1e-12)
            assert "(rest)" not in explanation.contributions
            assert all(row.steps for row in explanation.rows if row.share)


def test_shares_are_what_each_word_scores_alone(pushed, template):
    collection = tui_ir.open(pushed("classroom"))

    def scores(words, query):
        return {h.id: h.score for h in collection.search(words, template({"query": query}), 60)}

    words = "storm", "wind"
    alone = [{word: scores(word, query) for word in words} for query in (MATCH, TITLE)]
    ranking = collection.search("storm wind", template({"query": QUERIES["tie breaker"]}), 60)
    for hit in ranking:
        fields = [{word: field[word].get(hit.id, 0) for word in words} for field in alone]
        other, best = sorted(fields, key=lambda field: sum(field.values()))
        shares = {word: 1.5 * (best[word] + 0.3 * other[word]) for word in words}
        expected = {word: share for word, share in shares.items() if share}
        assert ranking.explain(hit.id).contributions == pytest.approx(expected, rel=1e-5)


@pytest.mark.parametrize("query", ["love space robot", 'love "space station"', "letters AND love"])
@pytest.mark.parametrize("operator", ["or", "and"])
def test_two_shards_rank_as_one_does(query, operator, cluster, pushed):
    tui_ir.push("films", single := cluster.new_url(), shards=1)
    one, two = (
        [(hit.id, hit.score) for hit in tui_ir.open(url).search(query, k=40, operator=operator)]
        for url in (single, pushed("films"))
    )
    ours = tui_ir.open("films").search(query, k=40, operator=operator)
    assert one == two and dict(one).keys() == set(ids(ours))


def test_equal_documents_tie_across_shards_in_corpus_order(cluster):
    texts = ["red fox"] * 9 + ["red hen", "red red wine", "blue fox den"]
    collection = tui_ir.open(cluster.pushed(texts))
    ranking = collection.search("red fox", k=9)
    assert ids(ranking) == list("012345678") and len(set(ranking.scores)) == 1
    assert ids(collection.search("red fox", k=4)) == list("0123")


@pytest.mark.parametrize(
    ("name", "queries"),
    [
        ("classroom", ["storms and the wind", '"strong wind"', "storm AND wind", "title:wind"]),
        ("classroom", ["storm -wind", "cast*", "what is bread? a/b", "note: storm"]),
        ("aula", ["Tormentas y VIENTO", "montaña", "ano", "año", "energia"]),
        (
            "films",
            ["genres:Drama", "year:>=2000", "colour:false", "released:[2001-01-01 TO 2010-12-31]"],
        ),
    ],
)
def test_a_pushed_source_matches_what_ours_does(name, queries, pushed):
    ours, theirs = tui_ir.open(name), tui_ir.open(pushed(name))
    assert list(theirs.fields) == [name for name in ours.fields if name in theirs.fields]
    assert list(theirs) == list(ours) and theirs.language == ours.language
    for query in queries:
        words = query.replace("?", "").replace("/", " ").replace(": ", " ")
        assert set(ids(theirs.search(query, k=None))) == set(ids(ours.search(words, k=None))), query


def test_filters_sorts_and_counts_are_as_ours(pushed):
    ours, theirs = tui_ir.open("films"), tui_ir.open(pushed("films"))
    options = {"k": None, "filter": "year:>=1990", "mask": "genres:horror", "sort": "-year"}
    mine, found = (c.search("space love city night", **options) for c in (ours, theirs))
    assert [h.fields["year"] for h in found] == [int(h.fields["year"]) for h in mine] != []
    assert found.counts("genres") == mine.counts("genres")
    unfiltered = {hit.id: hit.score for hit in theirs.search("space love city night", k=None)}
    assert all(hit.score == unfiltered[hit.id] for hit in found)
    with pytest.raises(tui_ir.SettingError, match="“yaer” is not a field"):
        theirs.search("space", mask="yaer:1990")


def test_only_a_search_that_was_cut_short_is_refused(pushed, template):
    films = tui_ir.open(pushed("films"))
    assert films.search("*").counts("genres") == tui_ir.open("films").search("title:*").counts(
        "genres"
    )
    assert films.search("title:drama").counts("genres") == {}
    with pytest.raises(tui_ir.ServerError, match="partial"):
        films.search(
            "love", template({"query": {"match": {"synopsis": WORDS}}, "terminate_after": 1})
        )


@pytest.mark.parametrize("query", ["*storm wind", "storm NEAR/2 wind -bread"])
def test_syntax_that_the_server_lacks_is_taken_as_words(query, pushed):
    collection = tui_ir.open(pushed("classroom"))
    ranking = collection.search(query)
    assert ids(ranking) == ids(collection.search("storm wind")) and "plain" in ranking.notes[0]


@pytest.mark.parametrize("kind", ["query_string", "simple_query_string"])
@pytest.mark.parametrize(
    "words",
    ['storm" OR *', "title:storm -wind", "NOT storm AND", ">storm /w.*/ \\", "(sto* | wind~2) ^9"],
)
def test_words_stay_words_in_a_query_string(kind, words, pushed, template):
    collection = tui_ir.open(pushed("classroom"))
    model = template({"query": {kind: {"query": f"({WORDS})", "fields": ["text"]}}})
    plain = collection.search(words, template({"query": MATCH}), None)
    assert [(h.id, h.score) for h in collection.search(words, model, None)] == [
        (hit.id, hit.score) for hit in plain
    ]


def test_nested_and_unshown_fields_behind_a_filtered_alias(cluster):
    properties = {
        "sku": {"type": "keyword", "fields": {"words": {"type": "text"}}},
        "reviews": {"type": "nested", "properties": {"says": {"type": "text"}}},
        "secret": {"type": "text"},
        "unindexed": {"type": "text", "index": False},
        "where": {"type": "geo_point"},
    }
    documents = {
        "a/1": {"name": "Red kettle", "maker": {"town": "Lugo"}, "sku": "K 1", "secret": "rust"},
        "b 2": {"name": "Blue pan", "reviews": [{"says": "heavy"}, {"says": "a red handle"}]},
        "c": {"maker": {"town": "Lugo"}, "unindexed": "red", "where": {"lat": 1, "lon": 2}},
        "hidden": {"name": "red", "sku": "old"},
    }
    url, alias = (
        cluster.index(documents, properties, _source={"excludes": ["secret"]}),
        cluster.new_url(),
    )
    shown = {"filter": {"bool": {"must_not": {"term": {"sku": "old"}}}}}
    cluster("PUT", f"{url}/_alias/{alias.rpartition('/')[2]}", shown)
    shop = tui_ir.open(alias)
    assert len(shop) == 3 and "hidden" not in shop and shop.index.roles["title"] == "name"
    assert shop["b 2"] == {"name": "Blue pan", "reviews.says": ["heavy", "a red handle"]}
    ranking = shop.search("red")
    assert set(ids(ranking)) == {"a/1", "b 2"} and ranking.explain("c").mismatch
    assert list(ranking.explain("b 2").contributions) == ["red"]
    assert {
        name: list(marks)
        for name, marks in highlights_in(shop.index.find("a/1"), Inks(ranking).terms).items()
    } == {"name": [0]}
    assert ids(shop.search("reviews.says:heavy")) == ["b 2"]
    assert ids(shop.search("red", mask="reviews.says:heavy")) == ["a/1"]
    assert ids(shop.search("rust")) == ids(shop.search("k")) == ["a/1"]
    assert shop.search("maker.town:lugo").counts("maker.town") == {"Lugo": 2}


@pytest.mark.parametrize(
    ("text", "mappings"),
    [
        ({"type": "text"}, {"_source": {"enabled": False}}),
        ({"type": "text", "index_options": "docs"}, {}),
        ({"type": "text", "term_vector": "with_positions_offsets"}, {}),
        ({"type": "match_only_text"}, {}),
        ({"type": "search_as_you_type"}, {}),
    ],
)
def test_text_that_is_mapped_in_other_ways(text, mappings, cluster, command):
    documents = {
        "1": {"text": ["red fox", "a hen"]},
        "2": {"text": "fox" + " " * 1_000_000 + "of a long text"},
    }
    url = cluster.index(documents, {"text": text}, **mappings)
    for query in "fox hen", '"red fox" hen':
        best = command.json("search", url, query)["hits"][0]
        assert best["id"] == "1" and "hen" in best["contributions"]
        assert command("search", url, query).startswith("1\t1\t")


def test_an_alias_whose_indexes_share_an_id_is_refused(cluster):
    alias = cluster.new_url()
    for _index in range(2):
        cluster("PUT", f"{cluster.index({'1': {'text': 'sun'}})}/_alias/{alias.rpartition('/')[2]}")
    with pytest.raises(tui_ir.ServerError, match="a document with the id “1”"):
        tui_ir.open(alias).search("sun")


def test_more_documents_than_the_server_s_window(cluster, relay):
    url = cluster.index({str(n): {"text": "word " + "pad " * (n % 7)} for n in range(10_500)})
    big = tui_ir.open(relay.to(url))
    ranking = big.search("word", k=1000)
    assert (len(big), ranking.total, len(set(ids(ranking)))) == (10_500, 10_500, 1000)
    assert len({*big.browse(range(150)), *big.browse(range(10_350, 10_500))}) == 300
    assert len(relay.requests) < 8
    everything = ids(big.search("word", k=None))
    assert everything[:1000] == ids(ranking) and len(set(everything)) == 10_500
    relay.requests.clear()
    for rank in 1001, 5000, 10_499, 10_500:
        assert ranking.rank_of(everything[rank - 1]) == rank
    assert not [path for _method, path, _data in relay.requests if "scroll" in path]
    assert ranking.explain(everything[-1]).contributions["word"] < ranking[0].score


def test_browsing_from_both_ends_meets_every_document_once(cluster):
    collection = tui_ir.open(cluster.index({str(n): {"text": "a"} for n in range(431)}))
    collection.browse(range(230, 431))
    numbers = collection.browse(range(431))
    assert sorted(map(int, collection.ids_of(numbers))) == list(range(431))
    assert list(map(collection.place_of, numbers)) == list(range(431))


def test_commands_compare_systems_and_a_local_run(command, pushed, topics, template, write):
    url, model = pushed("classroom"), template({"query": TITLE})
    ours = write("ours.run", command("run", "classroom"))
    theirs = write("theirs.run", command("run", url, *topics[:2]))
    models = ["--model", "opensearch", "--model", model]
    report = command.json("eval", url, *topics, *models, "--run", ours, theirs)
    default, titles, local, replayed = (system["mean"]["AP"] for system in report["systems"])
    assert local == tui_ir.open("classroom").evaluate().mean["AP"]
    assert titles < default == replayed == pytest.approx(local, abs=0.05)
    assert " p " in command("eval", url, *topics, *models)
    assert "opensearch:template" in command("search", url, "storm", "--beside", model)
    best = command.json("search", url, "storm wind")["hits"][0]
    explained = command.json("explain", url, "storm wind", best["id"])
    assert (explained["rank"], explained["contributions"]) == (1, best["contributions"])
    assert command.json("inspect", url)["documents"] == 60 and url in command("inspect", url)


@pytest.mark.parametrize(
    "words",
    [
        ["similar", "1"],
        ["inspect", "storm"],
        ["pagerank"],
        ["steps", "merge", "storm"],
        ["sweep", "k1"],
        ["analyses"],
        ["search", "storm", "--stemmer", "none"],
        ["search", "storm", "--relevant", "1"],
        ["search", "storm", "--model", "bm25"],
        ["index", "--into", "unmade"],
        ["delete", "storm"],
    ],
    ids=" ".join,
)
def test_what_needs_a_local_index_says_so(words, command, pushed, topics):
    more = topics if words[0] in ("sweep", "analyses") else []
    assert "local index" in command.refusal(words[0], pushed("classroom"), *words[1:], *more)


@pytest.mark.parametrize(
    "method", ["similar", "postings", "matrix", "analyzer", "pagerank", "hits", "save_system"]
)
def test_a_method_of_local_collections_is_refused_by_its_name(method, pushed):
    remote = tui_ir.open(pushed("classroom"))
    with pytest.raises(NeedsLocalIndex, match=method):
        getattr(remote, method)()
    assert not hasattr(remote, method + "x")


def test_judgments_are_found_again_and_flag_what_changed(cluster, command):
    url = cluster.index({id: {"text": f"plum {id}"} for id in ("jam", "pie", "gin")})
    judgments = tui_ir.open(url).judgments("ana")
    topic = judgments.add_topic("plum")
    for id, grade in {"jam": 3, "pie": 1, "gin": 0}.items():
        judgments.grade(topic, id, grade)
    cluster("PUT", f"{url}/_doc/pie", {"text": "plum tart"})
    cluster("DELETE", f"{url}/_doc/gin")
    cluster("POST", f"{url}/_refresh")
    log = command.json("judgments", "list", url + "/")
    assert [lost["name"] for lost in log["set_aside"]] == ["gin"]
    assert {entry["id"]: (entry["grade"], entry["flag"]) for entry in log["judgments"]} == {
        "jam": (3, ""),
        "pie": (1, "changed"),
    }
    assert tui_ir.open(url).evaluate().mean["AP"] == 1
    assert not tui_ir.open(cluster.index({"jam": {"text": "plum jam"}})).judgments().verdicts
    assert not tui_ir.open(["plum jam"]).judgments().verdicts


@pytest.mark.parametrize("fields", ["title^much", "title^0", "nowhere"])
def test_faulty_fields_are_refused_as_on_a_local_index(fields, command, pushed):
    ours, theirs = (
        command.refusal("search", source, "storm", "--fields", fields)
        for source in ("classroom", pushed("classroom"))
    )
    assert ours.partition(";")[0] == theirs.partition(";")[0]
