"""Any chain of single changes to a source keeps every grade on the document that was given it."""

import csv
import shutil
import tempfile
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

import tui_ir

PICK = st.integers(0, 1000)


@dataclass(eq=False)
class Document:
    name: str
    words: list
    grades: dict = field(default_factory=dict)

    @property
    def text(self):
        return " ".join(self.words)


class Source(RuleBasedStateMachine):
    """The model is a list of documents that carry their own grades."""

    suffix = ""
    has_ids = True

    def __init__(self):
        super().__init__()
        self.home, self.serial = Path(tempfile.mkdtemp()), count()
        self.path = self.home / f"source{self.suffix}"
        self.documents = [self.new_document() for _ in range(4)]
        self.deleted, self.former_names = [], []
        self.columns = ["title", "text"]

    def teardown(self):
        shutil.rmtree(self.home)

    def word(self):
        return f"word{next(self.serial)}"

    def new_document(self, name=None):
        return Document(name or self.word(), ["recipe", *(self.word() for _ in range(4))])

    def pick(self, number):
        return self.documents[number % len(self.documents)]

    def opened(self):
        self.save()
        collection = tui_ir.open(self.path, language="en")
        return self.ids(collection), collection.judgments("ana", self.home / "log")

    def ids(self, collection):
        return dict(zip(self.documents, collection, strict=True))

    @initialize()
    def grade_two(self):
        self.grade(0, "apple", 3)
        self.grade(1, "apple", 0)

    @rule(number=PICK, query=st.sampled_from(["apple", "plum"]), grade=st.integers(0, 3))
    def grade(self, number, query, grade):
        ids, judgments = self.opened()
        judgments.grade(judgments.add_topic(query), ids[self.pick(number)], grade)
        self.pick(number).grades[query] = grade

    @rule(number=PICK, place=st.integers(0, 4))
    def edit(self, number, place):
        self.pick(number).words[place] = self.word()

    @rule(number=PICK, reuse=st.booleans())
    def add(self, number, reuse):
        name = self.former_names.pop() if reuse and self.former_names else None
        self.documents.insert(number % (len(self.documents) + 1), self.new_document(name))

    @precondition(lambda self: len(self.documents) > 2)
    @rule(number=PICK)
    def delete(self, number):
        document = self.pick(number)
        if self.has_ids or not self.twins(document):
            self.documents.remove(document)
            self.deleted.append(document)
            self.former_names.append(document.name)

    def twins(self, document):
        return [d for d in self.documents if d is not document and d.words == document.words]

    @precondition(lambda self: self.has_ids)
    @rule(number=PICK)
    def duplicate(self, number):
        original = self.pick(number)
        # Content that was deleted, and comes back, rightly brings its grades back.
        if all(gone.words != original.words for gone in self.deleted):
            self.documents.append(Document(self.word(), list(original.words)))

    @precondition(lambda self: self.has_ids)
    @rule(number=PICK)
    def rename(self, number):
        document = self.pick(number)
        self.former_names.append(document.name)
        document.name = self.word()

    @precondition(lambda self: self.has_ids)
    @rule(first=PICK, second=PICK)
    def swap_names(self, first, second):
        a, b = self.pick(first), self.pick(second)
        if not (self.twins(a) or self.twins(b)):
            a.name, b.name = b.name, a.name

    @rule(random=st.randoms(use_true_random=False))
    def shuffle(self, random):
        random.shuffle(self.documents)

    @rule()
    def move(self):
        self.save()
        self.path = self.path.rename(self.home / f"{self.word()}{self.suffix}")

    @rule()
    def go_on_in_a_copy(self):
        self.path = self.home / f"{self.word()}{self.suffix}"

    @precondition(lambda self: self.suffix == ".csv")
    @rule()
    def add_a_column(self):
        self.columns.append(self.word())

    @precondition(lambda self: self.suffix == ".csv")
    @rule()
    def change_the_headers_case(self):
        self.columns = [name.swapcase() for name in self.columns]

    @invariant()
    def every_grade_is_on_its_document(self):
        ids, judgments = self.opened()
        found = {
            (judgments.topics[topic].query, id): grade
            for topic, grades in judgments.qrels().items()
            for id, grade in grades.items()
        }
        assert found == {(q, ids[d]): g for d in self.documents for q, g in d.grades.items()}
        aside = [g["ana"] for lost in judgments.lost.values() for g in lost.grades.values()]
        assert sorted(aside) == sorted(g for d in self.deleted for g in d.grades.values())
        assert bool(aside) == any("set aside" in note for note in judgments.notes)


class Folder(Source):
    def save(self):
        shutil.rmtree(self.path, ignore_errors=True)
        self.path.mkdir()
        for document in self.documents:
            (self.path / f"{document.name}.txt").write_text(document.text)

    def ids(self, collection):
        return {document: f"{document.name}.txt" for document in self.documents}


class Table(Source):
    suffix = ".csv"

    def save(self):
        with self.path.open("w", newline="") as file:
            rows = [["id", *self.columns]] + [
                [d.name, d.words[1], d.text, *["x"] * (len(self.columns) - 2)]
                for d in self.documents
            ]
            csv.writer(file).writerows(row if self.has_ids else row[1:] for row in rows)


class TableWithoutIds(Table):
    has_ids = False


class Lines(Source):
    suffix, has_ids = ".txt", False

    def save(self):
        self.path.write_text("".join(f"{document.text}\n" for document in self.documents))


@pytest.mark.parametrize("source", [Folder, Table, TableWithoutIds, Lines])
def test_every_grade_stays_on_its_document(source):
    run_state_machine_as_test(source, settings=settings(max_examples=8, stateful_step_count=15))
