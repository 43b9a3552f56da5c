"""Reopening a folder reads only the files that changed, and gives what a fresh reading does."""

import random
import shutil

import pytest

import tui_ir
from tui_ir.collection import cached, indexed
from tui_ir.reading.formats import files

WORDS = ["sun", "sea", "wind", "tide", "rock", "sand", "gull", "reef"]
KINDS = {
    "txt": "{0} {1}",
    "md": "# {0}\n\n{1} {2}\n\n## {2}\n",
    "py": "def {0}():\n    return '{1}'\n",
    "html": '<title>{0}</title><h2 id="{1}">{2}</h2><a href="{3}.html">{1}</a>',
    "csv": "id,text,year\n{0},{1},19{3}\n{1}{3},{2},{4}\n",
    "jsonl": '{{"text": "{0}"}}\n{{"text": "{1} {2}"}}\n',
    "png": "\0\1\2\3",
    "pdf": "broken {0}",
}


@pytest.fixture(autouse=True)
def settled_at_once(monkeypatch):
    monkeypatch.setattr(cached.time, "sleep", lambda _seconds: None)


@pytest.fixture(autouse=True)
def merged_often(monkeypatch):
    monkeypatch.setattr(indexed, "_MOST_RUNS", 7)


def described(collection, folder):
    found = [
        (hit.id, round(hit.score, 9), hit.location.removeprefix(str(folder)))
        for query in (*WORDS, '"sun sea"', "s*")
        for model in ("bm25", "tfidf")
        for hit in collection.search(query, model, None)
    ]
    return [(id, collection[id]) for id in collection], found, collection.source.skipped


@pytest.mark.parametrize("seed", range(4))
def test_any_edits_give_what_a_fresh_reading_gives(tmp_path, seed):
    chance, folder = random.Random(seed), tmp_path / "files"
    folder.mkdir()
    kinds = ["txt", "md", "py", "png"] if seed % 2 else list(KINDS)

    def save(number, kind, version):
        content = KINDS[kind].format(*chance.sample(WORDS, 3), number, chance.choice([2001, "x"]))
        # No two versions have one size, so an edit shows even within one tick of the clock.
        (folder / f"{number}.{kind}").write_text(content + "\n" * version)

    for number in range(30):
        save(number, kinds[number % len(kinds)], 0)
    for step in range(1, 14):
        number = chance.randrange(34)
        if step % 4:
            save(number, kinds[number % len(kinds)], step)
        else:
            chance.choice(sorted(folder.iterdir())).unlink()
        copy = shutil.copytree(folder, tmp_path / str(step))
        options = {"paragraphs": seed == 3, "language": "en"}
        reopened, fresh = tui_ir.open(folder, **options), tui_ir.open(copy, **options)
        assert described(reopened, folder) == described(fresh, copy)


@pytest.mark.parametrize(
    ("name", "before", "after"),
    [
        ("{}.md", "# sun {}\n\nsea", None),
        ("{}.html", "<title>sun {} - Reef</title>sea", "<title>sun {} | Gull</title>sea"),
    ],
)
def test_what_all_the_files_decide_follows_each_change(tmp_path, write, name, before, after):
    """Those are the title's boost and the site's name, which is cut from the titles."""
    folder = tmp_path / "f"
    for number in range(6):
        write(f"f/{number}.txt", "sun rock" * (number % 2 + 1))
    for number in range(8):
        write("f/" + name.format(number), before.format(number))
    for number in range(8):
        tui_ir.open(folder, language="en")
        file = write("f/" + name.format(number), (after or "").format(f"wind {number}"))
        if after is None:
            file.unlink()
        copy = shutil.copytree(folder, tmp_path / str(number))
        reopened, fresh = (tui_ir.open(each, language="en") for each in (folder, copy))
        assert described(reopened, folder) == described(fresh, copy)


def test_a_fields_type_follows_its_values_in_all_the_tables(tmp_path, write):
    for number in range(6):
        write(f"f/{number}.txt", "sun")
    for name in "abc":
        folder = write(
            f"f/{name}.csv", f"id,text,shore\n{name}1,sea,rock\n{name}2,sea,sand\n"
        ).parent
        copy = shutil.copytree(folder, tmp_path / name)
        assert list(tui_ir.open(folder).index.schema) == list(tui_ir.open(copy).index.schema)


@pytest.mark.parametrize("kind", ["txt", "md", "py", "html"])
def test_only_the_edited_file_is_read(tmp_path, write, monkeypatch, kind):
    for number in range(12):
        write(f"f/{number}.{kind}", KINDS[kind].format("sun", "sea", "wind", number))
    tui_ir.open(tmp_path / "f")
    read, opened = [], files._opened
    monkeypatch.setattr(files, "_opened", lambda path: read.append(path) or opened(path))
    for number in range(0, 12, 2):
        read.clear()
        edited = write(f"f/{number}.{kind}", KINDS[kind].format("lighthouse", "a", "b", 1))
        assert len(tui_ir.open(tmp_path / "f").search("lighthouse")) == number // 2 + 1
        assert set(read) == {edited}
