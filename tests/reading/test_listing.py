"""Which files of a folder are read: git's rules, and those of collection.toml."""

import shutil
import subprocess

import pytest

import tui_ir

REPOSITORY = {".git/HEAD": "ref: refs/heads/main\n"}


@pytest.fixture(autouse=True)
def own_git_settings(tmp_path_factory, monkeypatch):
    home = tmp_path_factory.mktemp("user")
    for name in ("HOME", "USERPROFILE", "XDG_CONFIG_HOME"):
        monkeypatch.setenv(name, str(home))
    (home / ".gitconfig").write_text("[core]\n\texcludesFile = ~/mine\n")
    (home / "mine").write_text("*.bak\n")


@pytest.mark.skipif(not shutil.which("git"), reason="git is the oracle")
@pytest.mark.parametrize("named", [".", "src"])
def test_the_files_read_are_those_that_git_lists(folder, named):
    names = "a.txt a.log keep.log top.txt x.bak local.txt build/a.txt build/keep.log out sub/out/a"
    files = {prefix + name: "sol" for name in names.split() for prefix in ("", "src/", "src/b/")}
    rules = {
        ".gitignore": "*.log\n!keep.log\n/top.txt\nbuild/\nout/\n!\n",
        "src/.gitignore": "!a.log\nb/a.*",
    }
    path = folder(files | rules)
    subprocess.run(["git", "init", "-q"], cwd=path, check=True)
    folder({".git/info/exclude": "local.txt"})
    command = ["git", "ls-files", "--others", "--exclude-standard"]
    listed = subprocess.check_output(command, cwd=path / named, text=True).split()
    assert set(tui_ir.open(path / named)) == {
        name for name in listed if name != ".gitignore" and "/." not in name
    }


def test_ignored_files_are_counted_afresh_at_each_opening(folder):
    path = folder(REPOSITORY | {".gitignore": "secret*\nbuild", "a.txt": "a", "build/a": "a"})
    assert tui_ir.open(path).source.skipped == [("build/", "git ignores it")]
    source = tui_ir.open(folder({"secrets.txt": "a"})).source
    assert len(source.skipped) == 2 and "skipped 2 files" in source.all_notes[0]


def test_a_gitignore_outside_a_repository_means_nothing(folder):
    assert list(tui_ir.open(folder({".gitignore": "*", "a.txt": "a"}))) == ["a.txt"]


def test_an_ignored_folder_is_read_when_it_is_named(folder):
    path = folder(REPOSITORY | {".gitignore": "data/", "data/sub/a.txt": "a"})
    assert list(tui_ir.open(path / "data")) == ["sub/a.txt"]
    assert list(tui_ir.open(folder({"collection.toml": 'documents = "data"'}))) == [
        "data/sub/a.txt"
    ]


def test_a_test_collections_own_files_are_read_though_ignored(folder):
    files = {".gitignore": "docs", "docs/a.txt": "sol", "run.py": "", "notes.txt": "a"}
    assert list(tui_ir.open(folder(REPOSITORY | files))) == ["notes.txt", "run.py"]
    collection = tui_ir.open(folder({"queries.tsv": "1\tsol", "qrels.txt": "1 0 docs/a.txt 1"}))
    assert list(collection) == ["docs/a.txt"] and not collection.source.skipped


def test_a_stored_index_in_a_folder_is_not_entered(folder):
    path = folder({"a.txt": "sol"})
    with tui_ir.write(path / "index") as writer:
        writer.add_source(["mar"])
    collection = tui_ir.open(path)
    assert list(collection) == ["a.txt"] and "made by a tool" in collection.source.notes[0]


def test_a_folder_named_in_the_manifest_reads_as_it_does_alone(folder):
    site = {
        "index.html": "<a href='/sub/b.html'>b</a>",
        "sub/b.html": "<a href='/'>home</a>",
        "_sources/b.txt": "b",
        "search.js": "b",
        "settings.json": '{"a": {"x": 1}, "b": {"y": 2}}',
        "broken.json": "{",
    }
    path = folder({f"site/{name}": text for name, text in site.items()})
    alone = tui_ir.open(path / "site")
    named = tui_ir.open(folder({"collection.toml": 'documents = "site"'}))
    assert list(named) == [f"site/{id}" for id in alone] and len(alone) == 3
    assert len(named.source.skipped) == len(alone.source.skipped) == 3
    assert named["site/sub/b.html"]["links"] == ["site/index.html"]


@pytest.mark.parametrize("documents", ["", 'documents = "."', 'documents = "**/*.txt"'])
def test_exclude(folder, documents):
    manifest = f'{documents}\nexclude = ["drafts", "*.old.txt"]'
    files = dict.fromkeys(["a.txt", "a.old.txt", "sub/drafts/b.txt"], "sol")
    collection = tui_ir.open(folder(files | {"collection.toml": manifest}))
    assert list(collection) == ["a.txt"] and len(collection.source.skipped) == 2


@pytest.mark.parametrize("stopwords", ['"mine.txt"', '["cats"]'])
def test_the_manifest_sets_the_analysis_and_options_go_before_it(folder, stopwords):
    manifest = f'language = "en"\nstemmer = "none"\nstopwords = {stopwords}\nexclude = "mine.txt"'
    path = folder({"collection.toml": manifest, "mine.txt": "cats", "a.txt": "the dogs cats"})
    collection = tui_ir.open(path)
    totals = [collection.search(query).total for query in ("dog", "the fish", "cats fish")]
    assert totals == [0, 1, 0]
    assert tui_ir.open(path, stemmer="snowball").search("dog").total == 1


@pytest.mark.parametrize("line", ['stemmer = "x"', 'accents = "x"', "exclude = [1]", "files = []"])
def test_a_bad_key_names_the_manifest(folder, line):
    with pytest.raises(tui_ir.SourceError, match=r"collection\.toml"):
        tui_ir.open(folder({"collection.toml": line, "a.txt": "sol"}))
