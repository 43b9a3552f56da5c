"""The saved folder is the record: a log adds only what its user has changed since saving."""

import random
import shutil
from dataclasses import dataclass
from itertools import count

import pytest

import tui_ir
from tui_ir.errors import SourceError

QUERIES = {"u1": "apple", "u2": "plum"}


def grades_of(qrels):
    return {(topic, id): g for topic, grades in qrels.items() for id, g in grades.items()}


def lines_of(source):
    rows = map(str.split, (source / "judged/qrels.txt").read_text().splitlines())
    return {(topic, id.replace("%20", " ")): int(grade) for topic, _zero, id, grade in rows}


@dataclass(eq=False)
class Page:
    name: str
    words: list
    is_lost: bool = False
    saved_as: str = ""


class Team:
    """Two people with a log each on one folder. The model keeps grades on the pages themselves."""

    def __init__(self, home, seed):
        self.home, self.source, self.random = home, home / "source", random.Random(seed)
        self.source.mkdir()
        self.serial, self.pages, self.folder, self.changed = count(), [], {}, set()
        self.said, self.unsaved, self.last_saved = ({"ana": {}, "ben": {}} for _ in range(3))
        self.replaced = {"ana": {}, "ben": {}}
        for _ in range(8):
            self.add()
        log = self.log("ana")
        for topic, query in QUERIES.items():
            log.add_topic(query)
            # Nothing happens to the first page, so no topic is ever left without a grade.
            self.give("ana", topic, self.pages[0], 1)
        self.save("ana")

    def name(self):
        return f"page {next(self.serial)}.txt"

    def text(self):
        return [f"word{next(self.serial)}" for _ in range(6)]

    def put(self, page):
        (self.source / page.name).write_text(" ".join(page.words))

    def opened(self):
        return tui_ir.open(self.source, language="en")

    def log(self, who):
        return self.opened().judgments(who, self.home / who)

    def pick(self):
        return self.random.choice([page for page in self.pages[1:] if not page.is_lost])

    def pair(self):
        return self.random.choice(list(QUERIES)), self.pick()

    def add(self, _who=None):
        self.pages.append(Page(self.name(), self.text()))
        self.put(self.pages[-1])
        return self.pages[-1]

    def give(self, who, topic, page, grade):
        self.log(who).grade(topic, page.name, grade)
        self.said[who][topic, page] = self.unsaved[who][topic, page] = grade
        if (topic, page) in self.folder:
            self.replaced[who][topic, page] = self.folder[topic, page]

    def grade(self, who):
        self.give(who, *self.pair(), self.random.randrange(4))

    def withdraw(self, who):
        graded = [(t, p) for t, p in self.said[who] if p in self.pages[1:] and not p.is_lost]
        self.give(who, *self.random.choice([*graded, self.pair()]), None)

    def counted(self, who):
        grades = dict(self.folder)
        for pair, grade in self.unsaved[who].items():
            if grade is not None:
                if grades.get(pair) in (None, self.replaced[who].get(pair)):
                    grades[pair] = grade
            elif grades.get(pair) == self.last_saved[who].get(pair):
                grades.pop(pair, None)
        return grades

    def save(self, who):
        before, self.folder = self.folder, self.counted(who)
        written = self.opened().save_grades(self.log(who))
        self.last_saved[who] |= self.unsaved[who]
        self.unsaved[who] = {}
        self.wrote()
        assert lines_of(self.source) == self.named(self.folder)
        differing = {pair for pair, _grade in before.items() ^ self.folder.items()}
        assert set(written.grades) == {(topic, page.saved_as) for topic, page in differing}

    def wrote(self):
        self.changed.clear()
        for page in self.pages:
            page.saved_as = page.name

    def edit_by_hand(self, _who):
        if pairs := [(t, p) for t, p in self.folder if p is not self.pages[0]]:
            topic, page = pair = self.random.choice(pairs)
            start = f"{topic} 0 {page.saved_as.replace(' ', '%20')} "
            path, grade = self.source / "judged/qrels.txt", self.random.choice([0, 1, 2, 3, None])
            line = "" if grade is None else f"{start}{grade}\n"
            path.write_text(path.read_text().replace(f"{start}{self.folder.pop(pair)}\n", line))
            self.folder |= {} if grade is None else {pair: grade}

    def page_to_change(self, who):
        """The folder follows a page through one change, so another needs a save in between."""
        if (page := self.pick()) in self.changed:
            self.save(who)
        self.changed.add(page)
        return page

    def rename(self, who):
        page = self.page_to_change(who)
        old, page.name = page.name, self.name()
        (self.source / old).rename(self.source / page.name)

    def edit(self, who):
        page = self.page_to_change(who)
        page.words[self.random.randrange(6)] = f"word{next(self.serial)}"
        self.put(page)

    def delete(self, who):
        page = self.page_to_change(who)
        page.is_lost = True
        (self.source / page.name).unlink()
        self.add()

    def relink(self, who):
        if lost := [page for _topic, page in self.folder if page.is_lost]:
            old, new = lost[0], self.random.choice([self.add(), None])
            self.log(who).relink({old.name: new and new.name})
            for grades in self.folder, self.said[who], self.unsaved[who], self.last_saved[who]:
                for topic, page in [pair for pair in grades if pair[1] is old]:
                    if (grade := grades.pop((topic, page))) is not None and new:
                        grades[topic, new] = grade
            self.wrote()

    @staticmethod
    def named(grades):
        return {(topic, page.name): grade for (topic, page), grade in grades.items()}

    def check(self):
        for who in self.said:
            if (self.home / who).exists():
                experiment = self.opened().experiment(judgments=self.log(who))
                assert grades_of(experiment.qrels.by_topic) == self.named(self.counted(who))
        assert grades_of(self.opened().experiment().qrels.by_topic) == self.named(self.folder)


@pytest.mark.parametrize("seed", range(6))
def test_everyone_counts_the_folder_and_their_own_unsaved_changes(tmp_path_factory, seed):
    team = Team(tmp_path_factory.mktemp("team"), seed)
    steps = [team.grade] * 4 + [team.save] * 2 + [team.withdraw, team.edit_by_hand]
    steps += [team.rename, team.edit, team.delete, team.relink]
    for _ in range(30):
        team.random.choice(steps)(team.random.choice(["ana", "ben"]))
        team.check()


@pytest.fixture
def saved(folder, command):
    pages = {"pie.txt": "apple pie with cinnamon", "tart.txt": "apple tart", "jam.txt": "plum jam"}
    source = folder(pages | {"old/pie.txt": "pork pie"})
    log = tui_ir.open(source).judgments()
    topic = log.add_topic("apple")
    for id, grade in ("pie.txt", 3), ("tart.txt", 1), ("jam.txt", 0):
        log.grade(topic, id, grade)
    command("judgments", "save", source)
    assert "3 new grades" in command.notes
    return source


@pytest.fixture
def cloned(tmp_path_factory, monkeypatch):
    def clone(source):
        monkeypatch.setenv("TUI_IR_HOME", str(tmp_path_factory.mktemp("colleague")))
        return shutil.copytree(source, tmp_path_factory.mktemp("elsewhere") / "clone")

    return clone


def recall(command, source, *options):
    return command.json("eval", source, *options)["systems"][0]["mean"]["R@100"]


def test_a_deleted_page_is_missed_everywhere_until_its_grades_are_discarded(saved, cloned, command):
    (saved / "pie.txt").unlink()
    command("judgments", "save", saved)
    assert recall(command, saved) == 0.5 and "counts as missed" in command.notes
    assert "set aside" not in command.notes
    clone = cloned(saved)
    assert recall(command, clone) == 0.5
    command("judgments", "relink", clone, "--discard")
    assert recall(command, clone) == 1 and ("u1", "pie.txt") not in lines_of(clone)


def test_a_clone_follows_a_rename_and_relinks_one_with_an_edit(saved, cloned, command):
    clone = cloned(saved)
    (clone / "pie.txt").rename(clone / "cake.txt")
    assert recall(command, clone) == 1 == recall(command, clone, "--grades", "collection")
    (clone / "cake.txt").write_text("apple pie with cinnamon and cream")
    assert recall(command, clone) == 0.5
    command("judgments", "relink", clone, "--suggested")
    assert recall(command, clone) == 1 and lines_of(clone)["u1", "cake.txt"] == 3


def test_a_grade_stays_off_another_page_that_takes_its_name(saved, command):
    (saved / "pie.txt").write_text("an unrelated apple")
    command("judgments", "save", saved)
    assert recall(command, saved) == 0.5
    (saved / "pie.txt").write_text("apple pie with cinnamon")
    assert recall(command, saved) == 1


def test_a_teammate_s_edit_stands_until_the_user_grades_again(saved, command):
    qrels = saved / "judged/qrels.txt"
    qrels.write_text(qrels.read_text().replace("jam.txt 0", "jam.txt 2"))
    assert recall(command, saved) == pytest.approx(2 / 3) and "save" not in command.notes
    topics = saved.parent / "asked.txt"
    topics.write_text("apple\n")
    assert recall(command, saved, "--topics", topics) == pytest.approx(2 / 3)
    command("judgments", "save", saved)
    assert lines_of(saved)["u1", "jam.txt"] == 2 and "grade again: u1 jam.txt 2" in command.notes
    tui_ir.open(saved).judgments().grade("u1", "jam.txt", 0)
    assert recall(command, saved) == 1 and "judgments save" in command.notes
    command("judgments", "save", saved)
    assert "u1 jam.txt 2 → 0" in command.notes


def test_a_correction_that_arrives_after_the_user_s_own_change_stands(saved, command):
    tui_ir.open(saved).judgments().grade("u1", "jam.txt", 1)
    qrels = saved / "judged/qrels.txt"
    qrels.write_text(qrels.read_text().replace("jam.txt 0", "jam.txt 2"))
    command("judgments", "save", saved)
    assert lines_of(saved)["u1", "jam.txt"] == 2 and "u1 jam.txt 2" in command.notes


def test_restoring_puts_back_removed_grades_and_changes_none(saved, command):
    (saved / "judged/qrels.txt").write_text("u1 0 pie.txt 2\n")
    command("judgments", "save", saved)
    assert len(lines_of(saved)) == 1 and "--restore`: u1 tart.txt, u1 jam.txt" in command.notes
    command("judgments", "save", saved, "--restore")
    assert lines_of(saved) == {("u1", "pie.txt"): 2, ("u1", "tart.txt"): 1, ("u1", "jam.txt"): 0}


def test_a_topic_that_a_teammate_rewords_is_not_brought_back(saved, command):
    topics = saved / "judged/topics.jsonl"
    topics.write_text(text := '{"id": "u1", "query": "apple dessert"}\n')
    command("judgments", "save", saved)
    assert topics.read_text() == text and len(lines_of(saved)) == 3
    assert [topic.query for topic in tui_ir.open(saved).experiment().topics] == ["apple dessert"]


@pytest.mark.parametrize("line", ['{"document": "a", "fingerprint": "xyz"}', '{"document": [1]}'])
def test_a_damaged_description_is_named(saved, line):
    (saved / "judged/documents.jsonl").write_text(line)
    with pytest.raises(SourceError, match=r"documents\.jsonl.*describes no document"):
        tui_ir.open(saved).evaluate()


def test_two_teammates_new_topics_of_one_id_are_both_kept(saved, command):
    log = tui_ir.open(saved).judgments()
    log.grade(log.add_topic("pork"), "old/pie.txt", 3)
    with (saved / "judged/topics.jsonl").open("a") as topics:
        topics.write('{"id": "u2", "query": "plum"}\n')
    with (saved / "judged/qrels.txt").open("a") as qrels:
        qrels.write("u2 0 jam.txt 2\n")
    command("judgments", "save", saved)
    corpus = tui_ir.open(saved)
    grades = {topic.query: corpus.qrels[id] for id, topic in corpus.topics.items()}
    assert (grades["plum"], grades["pork"]) == ({"jam.txt": 2}, {"old/pie.txt": 3})
    assert not any("old" in id for id in corpus.topics)
    listed = command.json("judgments", "topics", saved)["topics"]
    assert [(t["query"], t["grades"]) for t in listed] == [("apple", 3), ("plum", 1), ("pork", 1)]


def test_a_deleted_folder_fails_a_clone_and_is_saved_anew(saved, cloned, command):
    before = lines_of(saved)
    shutil.rmtree(saved / "judged")
    command("judgments", "save", saved)
    assert lines_of(saved) == before
    shutil.rmtree(saved / "judged")
    assert "no topics" in command.refusal("eval", cloned(saved))
