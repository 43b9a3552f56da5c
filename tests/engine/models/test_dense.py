import json
import os
import socket
import subprocess
import sys
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

import numpy as np
import pytest
from pytest import approx

import tui_ir
from tui_ir.engine.vectors.encoder import Encoder
from tui_ir.i18n import LANGUAGES
from tui_ir.plumbing import extras, progress
from tui_ir.render.blocks import draw
from tui_ir.render.insights import insight_blocks
from tui_ir.teaching.lessons.catalogue import bundled_lessons
from tui_ir.tui.lesson.staging import stage

pytestmark = pytest.mark.skipif(not extras.is_installed("dense"), reason="needs [dense]")

NAME = "all-MiniLM-L6-v2"
DENSE = f"dense:model={NAME}"
RECORDS = [
    {"id": "a", "text": "The automobile was mended.", "title": "At the garage", "year": 2001},
    {"id": "b", "text": "Bread is baked in an oven.", "title": "Flour", "year": 2002},
    {"id": "c", "text": "A car won the race.", "title": "Sunday's sport", "year": 2003},
    {"id": "d", "text": "Wolves hunt in packs.", "title": "Vehicles", "year": 2004},
    {"id": "e", "text": "", "title": "", "year": 2005},
]


@pytest.fixture(scope="module")
def library():
    from sentence_transformers import SentenceTransformer

    return SentenceTransformer(NAME)


@pytest.fixture(scope="module")
def corpus():
    return tui_ir.open(RECORDS, language="en")


@pytest.fixture
def encoded(monkeypatch):
    """Every document's text that reaches a model."""
    texts, real = [], Encoder.documents

    def documents(self, batch):
        texts.extend(text for text in batch if text != ".")
        return real(self, batch)

    monkeypatch.setattr(Encoder, "documents", documents)
    return texts


def scores(ranking):
    return {hit.id: hit.score for hit in ranking}


def cosines(model, query, text=lambda record: f"{record['title']} {record['text']}"):
    vectors = model.encode([query, *map(text, RECORDS[:4])], normalize_embeddings=True)
    return dict(zip("abcd", vectors[1:] @ vectors[0], strict=True)) | {"e": 0}


def test_scores_are_the_librarys_cosines(corpus, library):
    query = "How do I fix my motorcar?"
    found = corpus.search(query, DENSE)
    assert found[0].id == "a" and scores(found) == approx(cosines(library, query), abs=1e-5)
    by_title = cosines(library, query, lambda record: record["title"])
    assert scores(corpus.search(query, DENSE, fields="title")) == approx(by_title, abs=1e-5)
    alike = cosines(library, "At the garage The automobile was mended.")
    del alike["a"]
    assert scores(corpus.similar("a", DENSE)) == approx(alike, abs=1e-5)


@pytest.mark.parametrize(
    ("query", "read", "allowed"),
    [
        ("The Motorcars of Málaga", "The Motorcars of Málaga", "abcde"),
        ("the car -oven year:>=2002", "the car", "cde"),
        ("car NOT (oven OR wolves) NOT id:a", "car", "ce"),
        ("+bread car^2", "bread car", "b"),
        ("(car OR bread) AND race", "car bread race", "c"),
        ('"won the race"', "won the race", "c"),
        ("title:garage auto*", "garage auto", "a"),
        ("note: bred~ oven NEAR/9 baked", "note: bred oven baked", "abcde"),
        ("year:2004", "", "d"),
        ("", "", ""),
    ],
)
def test_the_model_reads_words_and_the_syntax_constrains(corpus, query, read, allowed):
    found = corpus.search(query, DENSE)
    assert (found.scorer.text, "".join(sorted(scores(found)))) == (read, allowed)


@pytest.mark.parametrize(
    "spec", [DENSE, f"bm25+{DENSE}", f"lsa+{DENSE},fusion=rrf", f"{DENSE},feedback=rocchio,docs=2"]
)
def test_shares_add_up_under_filters(corpus, spec):
    asked = ["the car^3 races", "car car", "zzz", "car " * 300, "*", "car -the"]
    rankings = [corpus.search(query, spec, filter="year:<2005", mask=["b"]) for query in asked]
    assert set(scores(rankings[0])) == set("acd")
    for ranking in [*rankings, corpus.similar("c", spec)]:
        for hit in ranking:
            shares = ranking.explain(hit.id).contributions
            assert sum(shares.values()) == approx(hit.score, abs=1e-6)
        draw(insight_blocks(ranking, 0, 40), 40)


def test_a_word_that_no_document_has_is_a_fault_only_where_it_must_occur(corpus):
    assert corpus.search("motorcar repairs", DENSE).notes == []
    for query, spec in ("+motorcar", DENSE), ("motorcar race", "bm25"):
        assert corpus.search(query, spec).notes == ["no document has “motorcar”"]


def test_a_words_share_is_that_of_its_tokens(corpus, library):
    tokens = library.encode("the mending cars", output_value="token_embeddings").numpy()
    words = library.tokenizer("the mending cars").word_ids()
    products = tokens @ library.encode("Flour Bread is baked in an oven.")
    products /= np.linalg.norm(tokens.sum(axis=0))
    mend, car = (sum(p for p, w in zip(products, words, strict=True) if w == n) for n in (1, 2))
    expected = {"mend": mend, "car": 2 * car, "(rest)": products.sum() - mend - car}
    shares = corpus.search("the mending cars^2", DENSE).explain("b").contributions
    assert shares == approx(expected, abs=1e-5)


def test_feedback_pulls_towards_the_graded_document(corpus):
    before, after = (corpus.search("car", DENSE, grades=g) for g in (None, {"d": 3}))
    assert after.rank_of("d") < before.rank_of("d")


def test_a_long_document_is_read_to_its_end(library, encoded):
    # Each sentence is six tokens, and the model reads 254 between its two markers.
    bread, wolves = "the bread is very warm . " * 42 + "so good ", "the wolf hunts at night . "
    found = scores(tui_ir.open([bread, bread + wolves * 20]).search("wolf", DENSE))
    assert {bread, (wolves * 20).strip()} <= set(encoded)
    query, first, second = library.encode(["wolf", bread, wolves * 20])
    mean = 254 * first + len(library.tokenizer.tokenize(wolves * 20)) * second
    assert found["1"] == approx(query @ mean / np.linalg.norm(mean), abs=1e-5)
    assert found["1"] > found["0"]


def test_only_new_text_is_encoded(tmp_path, encoded):
    for added in RECORDS[:3], RECORDS[3:4]:
        with tui_ir.write(tmp_path / "index") as writer:
            writer.add_source(added)
            writer.optimise()
        encoded.clear()
        assert tui_ir.open(tmp_path / "index").search("motorcar", DENSE)[0].id in "ac"
        assert len(encoded) == len(added)


def test_cancelled_encoding_goes_on_where_it_stopped(encoded):
    def cancel(activity, fraction):
        if activity.startswith("Encoding") and fraction > 0.3:
            raise InterruptedError

    corpus = tui_ir.open([f"note {n}" for n in range(40)])
    with pytest.raises(InterruptedError), progress.watched_by(cancel):
        corpus.search("note", DENSE)
    assert 0 < len(encoded) < 40
    assert corpus.search("note 17", DENSE)[0].id == "17" and len(encoded) == 40


def test_damaged_vectors_are_encoded_again(private_home):
    expected = scores(tui_ir.open(RECORDS).search("car", DENSE))
    (shelf,) = private_home.rglob("*.sqlite")
    shelf.write_bytes(b"rubbish" * 1000)
    assert scores(tui_ir.open(RECORDS).search("car", DENSE)) == approx(expected)


def test_a_folder_is_followed_as_it_changes_and_runs_no_code(corpus, library, tmp_path, capfd):
    from sentence_transformers import SentenceTransformer

    library.save(str(tmp_path), create_model_card=False)
    spec = f"dense:model={tmp_path}"
    capfd.readouterr()
    assert scores(corpus.search("car", spec)) == approx(cosines(library, "car"), abs=1e-5)
    assert capfd.readouterr() == ("", "")

    pooling = {"word_embedding_dimension": 384, "pooling_mode_mean_tokens": False}
    pooling["pooling_mode_cls_token"] = True
    (tmp_path / "1_Pooling" / "config.json").write_text(json.dumps(pooling))
    changed, expected = corpus.search("car", spec), cosines(SentenceTransformer(spec[12:]), "car")
    assert scores(changed) == approx(expected, abs=1e-5) != cosines(library, "car")
    assert changed.explain("a").contributions == approx({"(match)": expected["a"]}, abs=1e-5)

    for file in "tokenizer.json", "vocab.txt":
        (tmp_path / file).unlink(missing_ok=True)
    with pytest.raises(tui_ir.Error, match="cannot load"):
        corpus.search("car", spec)

    (tmp_path / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')\nclass Part: pass")
    modules = [{"idx": 0, "name": "0", "path": "", "type": "own.Part"}]
    (tmp_path / "modules.json").write_text(json.dumps(modules))
    with pytest.raises(tui_ir.Error, match="code of its own"):
        corpus.search("car", spec)
    assert not (tmp_path / "ran").exists()


def test_refusals(corpus, tmp_path, monkeypatch):
    for name in tmp_path, "./gone", "~nobody-at-all/model":
        with pytest.raises(tui_ir.Error, match="no folder with a model"):
            corpus.search("car", f"dense:model={name}")
    (tmp_path / "config.json").write_text("{")
    with pytest.raises(tui_ir.Error, match=r"^cannot load the model [^\n]*$"):
        corpus.search("car", f"dense:model={tmp_path}")
    with pytest.raises(tui_ir.Error, match="text field that is stored"):
        tui_ir.open(["sun"], schema={"text": {"type": "text", "stored": False}}).search("a", DENSE)
    monkeypatch.setattr("tui_ir.engine.models.dense.MAX_DOCUMENTS", 4)
    with pytest.raises(tui_ir.Error, match="up to 4 documents, and there are 5"):
        corpus.search("car", DENSE)


def test_a_process_asks_the_hub_only_for_what_it_lacks_and_ends_cleanly(library):
    asked = []

    class Hub(BaseHTTPRequestHandler):
        def do_HEAD(self):
            asked.append(self.path)
            if "unreachable" in self.path:
                self.connection.shutdown(socket.SHUT_RDWR)
                return
            self.send_response(200 if self.path == "/tried" else 404)
            self.send_header("X-Error-Code", "RepoNotFound")
            self.end_headers()

        do_GET = do_HEAD

    code = f"""
import os
from urllib.request import urlopen
from tui_ir.cli.main import main
for name in {NAME!r}, "nobody/unknown", "nobody/unreachable":
    main(["search", "classroom", "automobile", "-k", "1", "--model", "dense:model=" + name])
    urlopen(os.environ["HF_ENDPOINT"] + "/tried")

# As when the explorer is left in the middle of encoding.
import threading, tui_ir
started, corpus = threading.Event(), tui_ir.open([f"word {{n}} " * 60 for n in range(500)])
def encode():
    with tui_ir.plumbing.progress.watched_by(lambda activity, fraction: fraction and started.set()):
        corpus.search("word", {DENSE!r})
threading.Thread(target=encode, daemon=True).start()
started.wait(60)
"""
    with HTTPServer(("127.0.0.1", 0), Hub) as hub:
        Thread(target=hub.serve_forever, daemon=True).start()
        place = {"HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}", "NO_PROXY": "127.0.0.1"}
        done = subprocess.run(
            [sys.executable, "-c", code], env=os.environ | place, capture_output=True, text=True
        )
        hub.shutdown()
    assert done.returncode == 0
    assert done.stdout.startswith("1\t") and done.stdout.count("\n") == 1
    unknown, unreachable = done.stderr.splitlines()
    assert "has no model “nobody/unknown”" in unknown and "cannot be downloaded" in unreachable
    assert asked[0] == "/tried"


def test_commands(command):
    explained = command.json("explain", "classroom", "car repair", 23, "--model", DENSE)
    assert [row["term"] for row in explained["rows"]] == ["car", "repair", "(rest)"]
    assert "384 dimensions" in command("search", "classroom", "car", "--model", DENSE, "--details")
    classroom = tui_ir.open("classroom")
    assert classroom.evaluate(DENSE).mean["AP"] > classroom.evaluate("bm25").mean["AP"]


async def test_the_explorer_shows_tokens_and_a_map(explore):
    async with explore(model=DENSE) as user:
        await user.press(*"motorcar", "enter", "d")
        assert "[CLS] motor ##car [SEP]" in user.sees() and "best results" in user.sees()


def mismatch_lesson(language):
    return stage(next(lesson for lesson in bundled_lessons(language) if lesson.name == "lsa"))


@pytest.mark.parametrize("language", LANGUAGES)
async def test_the_lesson_ends_with_a_word_finding_its_synonym(explore, language):
    staged = mismatch_lesson(language)
    last = staged.slides[-1]
    async with explore(last.workbench, (80, 24)) as user:
        await user.play(staged, len(staged.slides) - 1)
        await user.settle()
        caption = "".join(text for _mark, text in last.caption[0].pieces)
        assert caption in " ".join(user.sees().split())
        assert {"en": "automobile", "es": "automóvil"}[language] in user.sees(user.app.tab.results)
    garage, state = last.workbench.collection, last.scene.state
    assert "B" not in scores(garage.search(state.query, k=None))
    assert garage.search(state.query, state.system).rank_of("B") <= 2


async def test_the_lesson_plays_when_the_model_cannot_be_had(explore, monkeypatch):
    def refuse(name):
        raise tui_ir.Error("no model today")

    monkeypatch.setattr("tui_ir.engine.vectors.encoder.encoder_named", refuse)
    staged = mismatch_lesson("en")
    async with explore(staged.slides[0].workbench, (80, 24)) as user:
        await user.play(staged, len(staged.slides) - 2)
        await user.press("pagedown")
        assert "no model today" in user.sees()
        await user.press("down", "tab", "w", "escape", "pageup")
        assert user.state.query == "automobile"


def test_e5_reads_queries_and_passages_with_its_prefixes(corpus):
    from sentence_transformers import SentenceTransformer

    name = "intfloat/e5-small-v2"
    texts = ["query: a fast car", "passage: Sunday's sport A car won the race."]
    query, passage = SentenceTransformer(name).encode(texts, normalize_embeddings=True)
    found = scores(corpus.search("a fast car", f"dense:model={name}"))
    assert found["c"] == approx(query @ passage, abs=1e-4)
