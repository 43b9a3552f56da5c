"""A manifest or a lesson reaches only the visible files in its own folder."""

import pytest

import tui_ir

SECRET = "hunter2 => => swordfish"


@pytest.fixture
def theirs(write, tmp_path, monkeypatch):
    """Someone's folder, beside a private file and with links to it."""
    for name in "private.txt", "theirs/.env", "here/mine.txt":
        write(name, SECRET)
    write("theirs/docs/a.txt", "red apple")
    write("theirs/docs/b.txt", "green pear")
    (tmp_path / "theirs/link.txt").symlink_to(tmp_path / "private.txt")
    (tmp_path / "theirs/up").symlink_to(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.chdir(tmp_path / "theirs")
    return tmp_path / "theirs"


each_way_out = pytest.mark.parametrize(
    "name",
    ["../private.txt", "{}/private.txt", "~/private.txt", "link.txt", "up/private.txt", ".env"],
)


@each_way_out
def test_a_manifest_names_nothing_outside_its_folder(name, theirs, command):
    name = name.format(theirs.parent)
    lines = [
        f'{key} = "{name}"' for key in ("documents", "topics", "qrels", "ratings", "stopwords")
    ]
    lines += [f'model = "bm25:synonyms={name}"', f'model = "bm25+tfidf: Stopwords = {name}"']
    for line in [*lines, f'[systems]\nx = "run:{name}"']:
        (theirs / "collection.toml").write_text(line)
        refusal = command.refusal("search", ".", "hunter2")
        assert "collection.toml" in refusal and "swordfish" not in refusal, line


def test_a_manifest_s_patterns_match_nothing_outside_its_folder(theirs):
    (theirs / "collection.toml").write_text('documents = ["d*/a.*", "docs/*"]')
    (theirs / "docs/.c.txt").write_text(SECRET)
    assert list(tui_ir.open(theirs)) == ["docs/a.txt", "docs/b.txt"]
    for pattern in "*.txt", "u*/*.txt", "*nv", "**/../private.txt":
        (theirs / "collection.toml").write_text(f'documents = "{pattern}"')
        with pytest.raises(tui_ir.Error, match=r"this file's folder|no file matches"):
            tui_ir.open(theirs)


@each_way_out
def test_a_lesson_names_nothing_outside_its_folder(name, theirs, command):
    name = name.format(theirs.parent)
    specs = [f"model: bm25:synonyms={name}", f"beside: run:{name}"]
    for line in (
        f"source: {name}",
        f"matrix: {name}",
        *specs,
        f"compare: ql | bm25:stopwords={name}",
    ):
        (theirs / "lesson.txt").write_text(f"## One\n{line}\nquery: hunter2\n\nLook.")
        refusal = command.refusal("lesson", "lesson.txt", "--html")
        assert "this file's folder" in refusal and "swordfish" not in refusal, line


def test_a_lesson_s_source_holds_no_link_out(theirs, command):
    (theirs / "docs/c.txt").symlink_to(theirs.parent / "private.txt")
    (theirs / "lesson.txt").write_text("## One\nsource: docs\nquery: hunter2\n\nLook.")
    assert "docs/c.txt" in command.refusal("lesson", "lesson.txt", "--html")


def test_quotes_in_a_name_bring_in_no_other_file(theirs, command):
    spec = """bm25:synonyms=("',stopwords=../private.txt,same=')"""
    (theirs / "lesson.txt").write_text(f"## One\nmodel: {spec}\n\nLook.")
    assert "quotes" in command.refusal("lesson", "lesson.txt", "--text")


@pytest.mark.parametrize("is_carried", [False, True])
def test_a_lesson_s_files_are_found_from_its_folder(is_carried, theirs, command, monkeypatch):
    monkeypatch.chdir(theirs.parent / "here")
    step = "## One\nsource: docs\nmodel: bm25:synonyms=same.txt\nquery: apple\n\nFound {matches}.\n"
    if is_carried:
        step += "```same.txt\napple, pear\n```\n"
    else:
        (theirs / "same.txt").write_text("apple, pear")
    (theirs / "lesson.txt").write_text(step)
    assert "Found 2." in command("lesson", theirs / "lesson.txt", "--text")
    (theirs / "lesson.txt").write_text("## One\nsource: mine.txt\n\nLook.")
    assert "no such file" in command.refusal("lesson", theirs / "lesson.txt", "--text")


def test_a_system_is_not_saved_with_a_file_that_the_manifest_cannot_name(theirs, write):
    same = write("same.txt", "apple, pear")
    with pytest.raises(tui_ir.SettingError, match="first put"):
        tui_ir.open(theirs / "docs").save_system("tuned", f"bm25:synonyms={same}")
    assert not (theirs / "docs/collection.toml").exists()
