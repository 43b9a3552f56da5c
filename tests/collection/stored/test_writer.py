"""After any changes, a stored index answers as a fresh index of its documents does."""

import shutil
import tempfile
from pathlib import Path

import pytest
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule

import tui_ir

WORDS = ["sol", "soles", "mar", "de", "pan", "año", "luna."]
SCHEMA = {"title": {"boost": 2}, "text": "text", "year": "number", "tags": "keyword"}
QUERIES = ["sol mar", '"sol de"', "so* -pan", "title:sol", "sol SENTENCE mar", "year:>1", "tags:a"]

texts = st.lists(st.sampled_from(WORDS), max_size=6).map(" ".join)
ids = st.sampled_from("abcdefgh")
optional = {"title": texts, "year": st.integers(0, 3), "tags": st.lists(st.sampled_from("abc"))}
documents = st.fixed_dictionaries({"id": ids, "text": texts}, optional=optional)
changes = st.one_of(
    st.tuples(st.just("add"), documents),
    st.tuples(st.just("add"), documents),
    st.tuples(st.just("delete"), ids),
    st.tuples(st.just("delete_matching"), st.sampled_from(["pan AND mar", "year:0", "id:a"])),
    st.tuples(st.just("optimise")),
)


class Changes(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = Path(tempfile.mkdtemp()) / "index"
        self.expected = {}

    def fresh(self, documents):
        # The first document gives the list every field, as the schema gives them to the index.
        blank = dict.fromkeys(SCHEMA)
        return tui_ir.open([blank | d for d in documents.values()], language="es", schema=SCHEMA)

    @rule(steps=st.lists(changes, min_size=1, max_size=5), abandoned=st.integers(0, 5))
    def commit(self, steps, abandoned):
        expected = dict(self.expected)
        try:
            with tui_ir.write(self.folder, language="es", schema=SCHEMA) as writer:
                for name, *arguments in steps:
                    getattr(writer, name)(*arguments)
                    if name == "add":
                        expected.pop(arguments[0]["id"], None)
                        expected[arguments[0]["id"]] = arguments[0]
                    elif name == "delete":
                        expected.pop(arguments[0], None)
                    elif name == "delete_matching" and expected:
                        for hit in self.fresh(expected).search(arguments[0], k=None):
                            del expected[hit.id]
                if abandoned == 5:
                    raise KeyboardInterrupt
        except KeyboardInterrupt:
            return
        self.expected = expected

    @invariant()
    def answers_as_a_fresh_index(self):
        if not self.expected:
            with pytest.raises(tui_ir.SourceError):
                tui_ir.open(self.folder)
            return
        stored, fresh = tui_ir.open(self.folder), self.fresh(self.expected)
        assert list(stored) == list(fresh)
        for model in "bm25", "tfidf:smart=Lnu.ltc":
            for query in QUERIES:
                ours, theirs = (side.search(query, model, k=None) for side in (stored, fresh))
                assert [(h.id, h.score) for h in ours] == [(h.id, h.score) for h in theirs]
        assert stored.search("*").counts("tags") == fresh.search("*").counts("tags")
        assert stored.postings("sol") == fresh.postings("sol")
        for id, document in self.expected.items():
            assert stored[id] | {"id": id} == document

    def teardown(self):
        shutil.rmtree(self.folder.parent, ignore_errors=True)


TestChanges = Changes.TestCase
TestChanges.settings = settings(max_examples=15, stateful_step_count=10, phases=[Phase.generate])


def size_of(folder):
    return {file.name: file.stat().st_size for file in folder.iterdir()}


def test_adding_one_document_writes_about_one_document(tmp_path):
    with tui_ir.write(tmp_path) as writer:
        writer.add_source({"id": n, "text": f"word{n} " * 20} for n in range(5000))
    before = size_of(tmp_path)
    with tui_ir.write(tmp_path) as writer:
        writer.add(id=7, text="new")
    after = size_of(tmp_path)
    assert before.keys() <= after.keys()
    assert sum(after.values()) - sum(before.values()) < 5000
    assert (writer.added, writer.replaced) == (0, 1)


def test_many_small_commits_leave_few_segments(tmp_path):
    for number in range(40):
        with tui_ir.write(tmp_path) as writer:
            writer.add(id=number, text="sol")
    collection = tui_ir.open(tmp_path)
    assert list(collection) == [str(number) for number in range(40)]
    assert len(collection.index.readers) < 12


def test_fields_come_and_go_and_what_is_removed_leaves_the_disk(tmp_path):
    with tui_ir.write(tmp_path) as writer:
        writer.add(id="a", text="sun", secret="hunter2")
        writer.add_field("*_year", "number")
        writer.add(id="b", text="sea", born_year="1999", _stored_text="The Sea!")
    with tui_ir.write(tmp_path) as writer:
        writer.remove_field("Secret")
        writer.add(id="c", text="sky", secret="again")
    collection = tui_ir.open(tmp_path)
    assert [collection["a"], collection["b"]["text"]] == [{"text": "sun"}, "The Sea!"]
    assert [hit.id for hit in collection.search("secret:[TO] OR born_year:>1990")] == ["b", "c"]
    assert not any(b"hunter2" in file.read_bytes() for file in tmp_path.iterdir())


def test_a_unique_field_is_the_key(tmp_path):
    with tui_ir.write(tmp_path, schema={"path": {"type": "id", "unique": True}}) as writer:
        writer.add(path="/a", text="old", genre=["x"])
        writer.add(path="/b", text="other", genre=["y z"])
    with tui_ir.write(tmp_path) as writer:
        writer.add(path="/a", text="new")
        assert writer.delete_term("genre", "Y Z") == 1
    assert [hit.fields for hit in tui_ir.open(tmp_path).search("*")] == [
        {"path": "/a", "text": "new"}
    ]


def test_files_that_spell_names_and_numbers_differently_join(tmp_path, write):
    with tui_ir.write(tmp_path / "index") as writer:
        writer.add_source(write("a.csv", "ID;Título;Precio\na;Sol;9,5\n", "cp1252"))
        writer.add_source(write("b.csv", "id,titulo,precio\nb,Sol,9.75\n"))
        writer.add_source(write("c.txt", "uno\n"))
        writer.add_source(write("d.txt", "dos\n"))
    collection = tui_ir.open(tmp_path / "index")
    assert [hit.id for hit in collection.search("titulo:sol precio:[9 TO 10]")] == ["a", "b"]
    assert list(collection)[2:] == ["c.txt#1", "d.txt#1"]


def test_a_shorter_version_leaves_no_old_paragraphs(tmp_path):
    for text in "one\n\ntwo\n\nthree", "only":
        with tui_ir.write(tmp_path, paragraphs=True) as writer:
            writer.add(id="a", text=text)
    assert list(tui_ir.open(tmp_path)) == ["a#1"]


def test_analysis_is_kept_with_the_index(tmp_path, write):
    stop_list = write("stop.txt", "sol")
    with tui_ir.write(tmp_path / "index", stemmer="none", stopwords=stop_list) as writer:
        writer.add("el sol de los mares que hay en la costa")
    stop_list.unlink()
    collection = tui_ir.open(tmp_path / "index")
    assert collection.language == "es"
    found = [len(collection.search(query)) for query in ("sol pan", "mar", "mares", "el pan")]
    assert found == [0, 0, 1, 1]


def test_a_manifest_sets_the_analysis_that_the_index_was_not_told(tmp_path, write):
    write("c/collection.toml", 'language = "en"\nstemmer = "none"\n')
    with tui_ir.write(tmp_path / "index", language="es") as writer:
        writer.add_source(write("c/a.txt", "los mares").parent)
    collection = tui_ir.open(tmp_path / "index")
    assert (collection.language, collection.stemmer) == ("es", "none")


@pytest.mark.parametrize("query", ["(sun", "titel:sun", "sun AND", '"sun'])
def test_an_unfinished_or_mistaken_query_deletes_nothing(tmp_path, query):
    with tui_ir.write(tmp_path) as writer:
        writer.add("sun")
    with pytest.raises(tui_ir.Error, match="nothing was deleted"), tui_ir.write(tmp_path) as writer:
        writer.delete_matching(query)
    assert len(tui_ir.open(tmp_path)) == 1


def ids_of(folder, query):
    return sorted(hit.id for hit in tui_ir.open(folder).search(query, k=None))


def test_a_stop_word_never_widens_a_deletion(tmp_path):
    rows = [("a", "IT", 2020), ("b", "HR", 2020), ("c", "IT", 2021)]
    with tui_ir.write(tmp_path, language="en") as writer:
        writer.add_source({"id": id, "dept": dept, "year": year} for id, dept, year in rows)
        with pytest.raises(tui_ir.Error, match="stop word"):
            writer.delete_matching("IT AND HR")
        assert writer.delete_matching("dept:IT AND year:2020") == 1
    assert ids_of(tmp_path, "*") == ["b", "c"]


def test_files_of_one_name_in_two_sources_are_both_kept(tmp_path, write, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in "one/notes.txt", "two/notes.txt":
        write(name, "sun\n\nsea\n")
    for _twice in range(2):
        with tui_ir.write("index") as writer:
            writer.add_source("one")
            writer.add_source("two")
    assert ids_of("index", "sun") == ["one/notes.txt", "two/notes.txt"]
    for text in "a1\n\na2\na3\n", "b1\n":
        with tui_ir.write("lines") as writer:
            writer.add_source(write("log.txt", text))
    assert ids_of("lines", "*") == ["log.txt#1"]


def test_ids_that_depend_on_the_order_of_files_are_refused(tmp_path, write):
    write("folder/a.csv", "id,text\n1,cat\n")
    write("folder/b.csv", "id,text\n1,apple\n")
    with pytest.raises(tui_ir.Error, match=r"b\.csv"), tui_ir.write(tmp_path / "index") as writer:
        writer.add_source(tmp_path / "folder")


def test_a_later_code_is_not_made_a_number_unasked(tmp_path):
    with tui_ir.write(tmp_path) as writer:
        writer.add(id="a", text="sun", zip="90210")
    with pytest.raises(tui_ir.Error, match="“02134” is a code"), tui_ir.write(tmp_path) as writer:
        writer.add(id="b", text="sea", zip="02134")
    with tui_ir.write(tmp_path, schema={"zip": "number"}) as writer:
        writer.add(id="b", text="sea", zip="02134")
    assert ids_of(tmp_path, "zip:<3000") == ["b"]


def test_a_field_with_no_value_yet_has_no_type_yet(tmp_path):
    batches = [[("a", None, "N/A")], [("b", "broken leg", "9"), ("c", "", "100")]]
    for batch in batches:
        with tui_ir.write(tmp_path) as writer:
            writer.add_source(
                {"id": id, "notes": notes, "price": price} for id, notes, price in batch
            )
    assert (ids_of(tmp_path, "broken"), ids_of(tmp_path, "price:>50")) == (["b"], ["c"])
