"""What the commands have in common: the same answers as Python, and refusals that name a cause."""

import pytest
import pytrec_eval
from pytest import approx

import tui_ir


def test_search_gives_what_python_gives(command):
    ranking = tui_ir.open("aula").search("agua hielo", "bm25", k=3)
    answer = command.json("search", "aula", "agua hielo", "--model", "bm25", "-k", 3)
    assert answer["total"] == ranking.total
    for shown, hit in zip(answer["hits"], ranking, strict=True):
        assert (shown["id"], shown["score"]) == (hit.id, hit.score)
        assert shown["contributions"] == ranking.explain(hit.id).contributions
    rows = command("search", "aula", "agua hielo", "--model", "bm25", "-k", 3).splitlines()
    assert [row.split("\t")[1] for row in rows] == [hit.id for hit in ranking]


def test_no_match_is_no_error_and_says_why(command):
    assert command("search", "aula", "chocolte") == ""
    assert "nearest: chocolate" in command.notes


def test_explain_shows_the_arithmetic_even_of_a_document_not_retrieved(command, write):
    source = write("lines.txt", "sol sol mar\npan\n")
    text = command("explain", source, "sol", "1", "--model", "tfidf:smart=ntn.bnn")
    assert "tf·idf = 2·0.693 ≈ 1.386" in text and "rank 1 of 1" in text
    assert "excluded by NOT mar" in command("explain", source, "sol -mar", "1")
    assert command.json("explain", source, "sol", "2")["rank"] is None


def test_inspect(command, write):
    source = write("c.tsv", "a\tthe suns and the sun\nb\tsea\n")
    assert command.json("inspect", source)["terms"] == 2
    (posting,) = command.json("inspect", source, "Sun")["postings"]
    assert (posting["id"], posting["tf"], posting["positions"]) == ("a", 2, [1, 4])
    assert "1,4" in command("inspect", source, "sun")


def test_similar_leaves_the_document_out(command):
    ids = [hit["id"] for hit in command.json("similar", "aula", "47")["hits"]]
    assert len(ids) == 10 and "47" not in ids


def test_a_written_run_scores_in_trec_eval_as_eval_says(command):
    run = pytrec_eval.parse_run(command("run", "aula").splitlines())
    theirs = pytrec_eval.RelevanceEvaluator(tui_ir.open("aula").qrels, {"map"}).evaluate(run)
    (ours,) = command.json("eval", "aula", "--measure", "map")["systems"]
    assert {t: v["AP"] for t, v in ours["per_topic"].items()} == approx(
        {topic: values["map"] for topic, values in theirs.items()}
    )


def test_a_set_gets_only_set_measures(command):
    (system,) = command.json("eval", "aula", "--model", "boolean")["systems"]
    assert list(system["mean"]) == ["SetP", "SetR", "SetF"]


def test_output_holds_no_control_characters(command, write):
    source = write("c.jsonl", '{"id": "a\\u001b[2J", "text": "sol \\u009b31m \\u202e [red]"}\n')
    for words in (
        ["search", source, "sol"],
        ["inspect", source, "sol"],
        ["search", source, "sol", "--json"],
    ):
        assert not {"\x1b", "\x9b", "\u202e"} & set(command(*words))


@pytest.mark.parametrize(
    "words, cause",
    [
        (["search", "nowhere", "x"], "nowhere: no such file"),
        (["search", "aula", "x", "-k", "0"], "k must be"),
        (["search", "aula", "x", "--model", "bm26"], "unknown model"),
        (["search", "aula", "x", "--language", "xx"], "unknown language"),
        (["search", "aula", "x", "--stopwords", "missing.txt"], "missing.txt"),
        (["search", "aula"], "QUERY"),
        (["explain", "aula", "x", "99"], "“99”"),
        (["eval", "aula", "--measure", "P"], "P@10"),
        (["aula"], "needs a terminal"),
    ],
)
def test_refusals_name_their_cause(command, words, cause):
    assert cause in command.refusal(*words)


def test_hits_lists_the_best_authority_and_the_best_hub(command, write):
    links = write("links.csv", "from,to\nlist,star\nlist,moon\nfan,star\n")
    rows = command("hits", links, "-k", 1).splitlines()[2:]
    assert [row.split()[0] for row in rows] == ["star", "list"]


def test_a_terminal_gets_the_start_of_a_long_posting_list(command, write, monkeypatch):
    source = write("suns.csv", "id,text\n" + "".join(f"d{n},sun\n" for n in range(1200)))
    assert "d1199" in command("inspect", source, "sun")
    monkeypatch.setattr("sys.stdout.isatty", lambda: True)
    shown = command("inspect", source, "sun")
    assert "d999" in shown and "d1000" not in shown and "The first 1,000 postings" in shown
