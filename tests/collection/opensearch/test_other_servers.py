"""Elasticsearch and the hybrid plugin, played by stand-ins that refuse what those refuse."""

import json

import pytest

import tui_ir

MAPPING = {"notes": {"mappings": {"properties": {"text": {"type": "text"}}}}}
SHARDS = {"total": 2, "successful": 2, "failed": 0}
MATCH = {"match": {"text": "{{query}}"}}
NEURAL = {"neural": {"vector": {"query_text": "{{query}}", "k": 5}}}
TOO_LONG = (
    "The length [900] of field [text] in doc[0]/index[notes] exceeds the "
    "[index.highlight.max_analyzed_offset] limit [100]. To avoid this error, set the query "
    "parameter [max_analyzed_offset] to a value less than index setting [100]"
)


def node(description, value, *details):
    return {"description": description, "value": value, "details": details}


def hit(id, score, explanation=None, **more):
    explanation = explanation or node("weight(text:sun in 0)", score)
    content = {"_source": {"text": "the sun"}, "sort": [0], "_explanation": explanation}
    return {"_id": id, "_score": score, **content, **more}


def refusal(reason):
    return 400, {"error": {"root_cause": [{"reason": reason}]}}


@pytest.fixture
def serving(stand_in):
    """Opens an index whose searches get `search(path, body)`: a refusal, or a list of hits."""

    def serving(search):
        def answer(_method, path, data, _headers):
            if "_mapping" in path:
                return 200, MAPPING
            body = json.loads(data)
            wanted = body.get("query", {}).get("ids", {}).get("values", ["1"])
            hits = search(path, body) if b"sun" in data else [hit(id, 1) for id in wanted]
            if isinstance(hits, tuple):
                return hits
            found = {"total": {"value": len(hits)}, "hits": hits[: body["size"]]}
            return 200, {"_shards": SHARDS, "hits": found}

        return tui_ir.open(stand_in(answer) + "/notes")

    return serving


def test_elasticsearch_highlights_under_its_own_name_for_the_limit(serving):
    def search(_path, body):
        if not (options := body.get("highlight")):
            return [hit("1", 2)]
        if "max_analyzer_offset" in options:
            return refusal("[highlight] unknown field [max_analyzer_offset]")
        if options.get("max_analyzed_offset", 900) >= 100:
            return refusal(TOO_LONG)
        tagged = f"the {options['pre_tags'][0]}sun{options['post_tags'][0]}"
        return [hit("1", 2, highlight={"text": [tagged]})]

    (term,) = serving(search).search("sun").terms
    assert term.places(0) == {"text": [1]}


@pytest.mark.parametrize("reason", ["no highlighter here", TOO_LONG])
def test_a_search_outlives_any_refusal_to_highlight(reason, serving):
    notes = serving(lambda _path, body: refusal(reason) if "highlight" in body else [hit("1", 2)])
    assert notes.search("sun").explain("1").contributions == {"sun": 2}


def test_a_fault_of_the_server_s_never_turns_syntax_into_plain_words(serving):
    fault = 500, {"error": {"reason": "out of memory"}}
    notes = serving(lambda _path, body: fault if "query_string" in body["query"] else [hit("1", 2)])
    with pytest.raises(tui_ir.ServerError, match="out of memory"):
        notes.search("sun*")


def test_a_hybrid_template_ranks_and_explains_at_one_depth(serving, template):
    def search(path, body):
        if "search_type" in path or "scroll" in path or body.get("from"):
            return refusal("hybrid query does not support search_type [dfs_query_then_fetch]")
        assert body["search_pipeline"] == "fuse"
        # Scores are normalised among the hits that were asked for.
        lexical = 1 / body["size"]
        parts = [
            node("min_max normalization of:", lexical, node("weight(text:sun in 0)", 4)),
            node("min_max normalization of:", 0.5, node("within top 5", 0.8)),
        ]
        score = 0.3 * lexical + 0.7 * 0.5
        fused = node("arithmetic_mean, weights [0.3, 0.7] combination of:", score, *parts)
        wanted = body["post_filter"]["bool"]["filter"][0]["ids"] if "post_filter" in body else None
        return [hit(str(n), score, fused) for n in (wanted["values"] if wanted else range(40))]

    model = template({"query": {"hybrid": {"queries": [MATCH, NEURAL]}}, "search_pipeline": "fuse"})
    notes = serving(search)
    for k, id, lexical in (1, "0", 1 / 10), (10, "9", 1 / 10), (30, "25", 1 / 30):
        ranking = notes.search("sun", model, k)
        assert len(ranking) == k and ranking.explain(id).score == ranking[0].score
        shares = {"sun": 0.3 * lexical, "(function)": 0.35}
        assert ranking.explain(id).contributions == pytest.approx(shares)
    assert notes.search("sun", model, 1).rank_of("25") == 26


def test_a_hybrid_template_without_a_pipeline_is_refused(serving, template):
    notes = serving(lambda _path, _body: [hit("1", -9549511700), hit("1", 2)])
    with pytest.raises(tui_ir.ServerError, match="needs a search pipeline"):
        notes.search("sun", template({"query": {"hybrid": {"queries": [MATCH, NEURAL]}}}))


def test_elasticsearch_s_knn_gets_no_search_type(serving, template):
    def search(path, _body):
        is_typed = "search_type" in path
        return refusal("cannot set [search_type] when using [knn]") if is_typed else [hit("1", 2)]

    builder = {"text_embedding": {"model_id": "m", "model_text": "{{query}}"}}
    model = template({"query": MATCH, "knn": {"field": "v", "query_vector_builder": builder}})
    assert serving(search).search("sun", model)[0].score == 2
