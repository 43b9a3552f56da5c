"""Each step-through ends in the engine's own answer, and every step fits its room."""

import csv
import io
import random
from collections import Counter
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tui_ir
from tui_ir.engine.analysis.words import words_of
from tui_ir.render.export import export
from tui_ir.render.text import width_of
from tui_ir.teaching.steps import compression
from tui_ir.teaching.steps.merge import NO_SKIPS, intersect
from tui_ir.teaching.steps.ordering import merge_cost
from tui_ir.teaching.steps.registry import WALKS


def generated():
    chance = random.Random(1)
    words, odds = [f"w{n}" for n in range(300)], [1 / (n + 1) for n in range(300)]
    return [" ".join(chance.choices(words, odds, k=chance.randint(1, 14))) for _ in range(400)]


CASES = [
    ("classroom", "storm wind rain"),
    ("classroom", '(storm OR rain) AND wind AND NOT snow AND "storm cloud"'),
    ("classroom", "zzz sto* ("),
    ("aula", '"de la" leche'),
    (generated(), "w0 w7 w2"),
    (generated(), ""),
]


@pytest.fixture(params=CASES, ids=lambda case: case[1])
def case(request):
    source, query = request.param
    collection = tui_ir.open(source)
    return collection, lambda name, knob=None: WALKS[name](collection.searcher(), query, knob)


def scores(collection, query, model):
    return {hit.doc: hit.score for hit in collection.searcher(model).search(query, None)}


def every(terms):
    return set.intersection(*(set(term.docs.tolist()) for term in terms))


def test_boolean_walks_end_in_the_engines_matches(case):
    collection, walk = case
    incidence, ordering, phrase, chains = map(walk, ("incidence", "ordering", "phrase", "chains"))
    assert incidence.answer == incidence.clause.docs.tolist()
    assert ordering.answer == sorted(every(ordering.clauses))
    matches = scores(collection, phrase.phrase, "boolean")
    assert phrase.answer == [document for document in phrase.documents if document in matches]
    some = {document for term in chains.terms for document in term.docs.tolist()}
    assert chains.answer[-1] == (len(every(chains.terms)), len(some))
    for merge in walk("merge"), walk("skips"), walk("skips", 2), walk("skips", 7):
        assert merge.answer == sorted(d for d in every(merge.terms) if d in merge.window)
    lists = [term.docs for term in merge.terms]
    comparisons = list(intersect([found.tolist() for found in lists], NO_SKIPS))
    assert merge_cost(*lists, len(every(merge.terms))) == len(comparisons)


def test_index_walks_end_in_the_engines_index(case):
    collection, walk = case
    scope, indexing = collection.searcher().scope, walk("indexing", 2)
    built = {(t, d, tf) for t, counts in indexing.answer.items() for d, tf in counts.items()}
    held = {
        (scope.inverted_index.terms[row], document, tf)
        for document in indexing.documents
        for row, tf in zip(*scope.vectors[document], strict=True)
    }
    assert built <= held if any("cut" in note for note in indexing.notes) else built == held
    terms = scope.inverted_index.terms
    for found in map(walk, ["dictionary"] * 3, (3, 5, 8)):
        assert found.answer == (
            terms.find(found.word),
            terms.take(terms.starting_with(found.prefix)),
        )
    coded = walk("compression")
    ids = [int(id) for id in collection.ids_of(coded.term.docs.tolist())]
    assert coded.answer == [[id + (0 in ids) for id in ids[:8]]] * 2
    texts = [text for n in range(len(collection)) for text in coded.subject.texts(n).values()]
    counts = Counter(scope.analyzers[0].fold(words_of(" ".join(texts))))
    assert walk("zipf").answer.tolist() == sorted(counts.values(), reverse=True)
    assert walk("heaps").answer == (counts.total(), len(counts))


@pytest.mark.parametrize(
    ("source", "a", "b"),
    [("classroom", "storm", "wind"), ("aula", "leche", "azúcar"), (generated(), "w0", "w3")],
)
def test_weights_are_the_engines_scores(source, a, b):
    collection = tui_ir.open(source)
    for name, knob, query, model in [
        ("angles", None, f"{a} {b}", "tfidf"),
        ("tf", None, a, "bm25"),
        ("tf", 20, a, "bm25:k1=2"),
    ]:
        answer = WALKS[name](collection.searcher(), query, knob).answer
        engine = scores(collection, query, model)
        assert answer and answer == pytest.approx({d: engine[d] for d in answer}, rel=1e-5)


def test_the_textbook_codes():
    assert compression.variable_bytes(824) == ["00000110", "10111000"]
    assert compression.gamma(13) == ("1110", "101")


@pytest.mark.parametrize(
    ("source", "query"),
    [*CASES[1:5], (["the"], "the"), (["cat"], "dog"), (["", "cat dog", "猫 cat\x1b[2J"], "cat 猫")],
)
def test_every_step_fits(source, query):
    searcher = tui_ir.open(source).searcher()
    for kind in WALKS.values():
        walk = kind(searcher, query)
        for step in range(len(walk)):
            assert 0 < len(walk.sentence(step)) <= 190
            for width, height in (76, 10), ((136, 32) if step % 2 else (20, 3)):
                lines = walk.draw(step, width, height)
                assert len(lines) <= height and all(width_of(line) <= width for line in lines)


def test_a_query_that_does_not_suit_is_made_up_and_says_so():
    walk = WALKS["merge"](tui_ir.open("classroom").searcher(), "storm zzz")
    assert walk.terms[0].label == "storm" and walk.answer
    assert walk.terms[1].label in walk.notes[0]


WORDS = ["sun", "sea", "sand", "salt", "ship", "star"]
texts = st.lists(st.lists(st.sampled_from(WORDS), min_size=1, max_size=9), min_size=3, max_size=25)


def rows_of(walk, step):
    """A step's table as a spreadsheet gets it, with numbers as numbers."""
    text = export("csv", [walk.exhibits(step % len(walk))[0]])
    return list(csv.reader(io.StringIO(text), quoting=csv.QUOTE_NONNUMERIC))[1:]


@settings(max_examples=25)
@given(texts, st.lists(st.sampled_from(WORDS[:2]), max_size=3))
def test_the_figures_shown_are_the_engines_on_any_corpus(documents, repeats):
    documents = [*documents, ["sun", "sea", "sand"], ["star"]]
    collection = tui_ir.open([" ".join(words) for words in documents], language="en")

    def walk(name, query):
        return WALKS[name](collection.searcher(), query)

    def found(query, model="boolean"):
        return {hit.id: hit.score for hit in collection.search(query, model, None)}

    query = " ".join(["sun", "sea", *repeats])
    shown = {row[0].split()[1]: row[-1] for row in rows_of(walk("angles", query), -1)[1:]}
    assert shown == pytest.approx({id: found(query, "tfidf")[id] for id in shown}, rel=1e-5)

    for id, tf, length, _saturation, weight in rows_of(walk("tf", "sun"), -1):
        assert (tf, length) == (documents[int(id)].count("sun"), len(documents[int(id)]))
        assert weight == pytest.approx(found("sun", "bm25")[id], rel=1e-5)

    for n, (term, df, every, some) in enumerate(rows_of(walk("chains", "sun sea sand"), -1), 1):
        queries = term, " AND ".join(WORDS[:n]), " OR ".join(WORDS[:n])
        assert [df, every, some] == [len(found(query)) for query in queries]

    terms = []
    for term, df, left, _cost in rows_of(walk("ordering", "sun sea sand"), -1):
        terms.append(term)
        assert (df, left) == (len(found(term)), len(found(" AND ".join(terms))))

    _name, *bits = rows_of(walk("incidence", "sun AND NOT sea"), -2)[-1]
    assert {str(n) for n, bit in enumerate(bits) if bit} == set(found("sun AND NOT sea"))

    for name in "merge", "skips":
        log = rows_of(walk(name, "sun sea"), -1 if name == "merge" else -2)
        matched = {
            compared.split()[0] for _n, compared, outcome, _term in log if outcome == "match"
        }
        assert matched == set(found("sun AND sea"))

    for id, verdict, *_positions in rows_of(walk("phrase", '"sun sea"'), -1):
        assert bool(verdict) == (id in found('"sun sea"'))

    for term, id, tf in rows_of(walk("indexing", "sun"), -2):
        assert tf == documents[int(id)].count(term)

    decoded = [
        int(row[-1]) - ("0" in found("sun")) for row in rows_of(walk("compression", "sun"), -2)
    ]
    assert decoded == sorted(map(int, found("sun")))[:8]

    counts = Counter(word for words in documents for word in words)
    assert {row[1]: row[2] for row in rows_of(walk("zipf", ""), 0)} == counts
    assert rows_of(walk("heaps", ""), 3)[-1] == [counts.total(), len(counts)]
    assert "sun" in rows_of(walk("dictionary", "sun"), 1)[0][1].split()


postings = st.sets(st.integers(0, 60)).map(sorted)


@given(postings, postings, st.integers(2, 8))
def test_skips_find_every_match_and_make_no_comparison_twice(first, second, stride):
    moves = list(intersect([first, second], (stride, stride)))
    matches = [first[move.at[0]] for move in moves if move.outcome == "match"]
    assert matches == sorted(set(first) & set(second))
    assert len(set(moves)) == len(moves)


def test_the_entry_that_a_skip_lands_on_is_not_counted_again():
    # By hand: 11 is compared with 1, 5, 9 and 13 along the skips, and then with 10 and 11.
    lists = tui_ir.open({"sun": list(range(1, 17)), "sea": [11]}, postings=True)
    walk = WALKS["skips"](lists.searcher(), "sun sea", 4)
    assert "Comparisons: 6 with skips" in walk.sentence(len(walk) - 2)


def test_a_long_gamma_code_is_shown_whole(write, command):
    lists = write("lists.txt", f"sun: 1 {2**24 + 2}\n")
    steps = command("steps", lists, "compression", "sun", "--postings")
    assert "…" not in steps and f"{'1' * 24}0 {'0' * 23}1" in steps


def test_a_skip_that_ends_a_run_of_skips_is_tried_once():
    outcomes = [move.outcome for move in intersect([[1, 2, 3, 4, 9, 10], [4]], (2, 2))]
    assert outcomes == ["try", "skip", "overshoot", "advance", "match"]


@pytest.mark.parametrize("name", WALKS)
def test_every_step_has_data_for_every_format(name, command):
    classroom = tui_ir.open("classroom")
    walk = WALKS[name](classroom.searcher(), "storm wind", None, classroom.experiment())
    assert all(walk.exhibits(step) for step in range(len(walk)))
    words = "steps", "classroom", name, "storm wind", "--format"
    assert command(*words, "html").count("<p>") == 1 + len(walk.notes) + len(walk)
    assert command(*words, "markdown").count("\n| ") > len(walk)
    assert len(ElementTree.fromstring(command(*words, "svg"))) >= len(walk)
