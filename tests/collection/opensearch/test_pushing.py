import pytest

import tui_ir
from tui_ir.cli.main import main
from tui_ir.plumbing import progress


def test_an_index_is_replaced_only_when_told(cluster, command):
    url = cluster.index({"1": {"text": "old"}})
    assert "--replace" in command.refusal("push", "classroom", url)
    assert len(tui_ir.open(url)) == 1
    for name, size in ("classroom", 60), ("films", 40):
        command("push", name, url, "--replace", "--shards", 2)
        (settings,) = cluster("GET", f"{url}/_settings").values()
        assert settings["settings"]["index"]["number_of_shards"] == "2"
        assert len(tui_ir.open(url)) == size and len(cluster.indexes(url)) == 1


def test_another_s_alias_is_never_replaced(cluster, command):
    index, alias = cluster.index({"1": {"text": "old"}}), cluster.new_url()
    cluster("PUT", f"{index}/_alias/{alias.rpartition('/')[2]}")
    assert "will not delete" in command.refusal("push", "classroom", alias, "--replace")
    assert len(tui_ir.open(index)) == 1


def test_each_rejected_document_is_named(cluster, capsys, write):
    url, long_id = cluster.new_url(), "i" * 513
    table = write("a.csv", f"id,text\ngood,sun\nhuge,{'x' * 40_000}\n{long_id},moon\n")
    assert main(["push", str(table), url]) == 1
    notes = capsys.readouterr().err
    assert "rejected huge: " in notes and f"rejected {long_id}: " in notes
    assert "1 added, 2 rejected" in notes and list(tui_ir.open(url)) == ["good"]


def test_no_failure_costs_the_old_index(cluster, relay):
    url = cluster.pushed(["old"])
    before, new = cluster.indexes(url), tui_ir.open(["new"])

    def interrupt(_activity, _fraction):
        raise KeyboardInterrupt

    with pytest.raises(tui_ir.SourceError):
        tui_ir.push("no-such-source", url, replace=True)
    with pytest.raises(KeyboardInterrupt), progress.watched_by(interrupt):
        tui_ir.push(new, url, replace=True)
    pushed = tui_ir.push(["new", "x" * 40_000], url, replace=True)
    assert (pushed.added, list(pushed.rejected)) == (0, ["1"]) and "is kept" in pushed.notes[-1]
    relay.meddle = lambda method, path, data: "_bulk" in path and (503, {})
    with pytest.raises(tui_ir.ServerError, match="503"):
        tui_ir.push(["new"], relay.to(url), replace=True)
    assert cluster.indexes(url) == before and tui_ir.open(url)["0"] == {"text": "old"}


def test_documents_that_a_busy_server_turns_away_are_sent_again(cluster, relay):
    def turn_away_once(method, path, data):
        if "_bulk" in path:
            relay.meddle = lambda *_request: None
            return 200, {"items": [{"index": {"status": 429, "error": {}}}] * 2}
        return None

    relay.meddle, url = turn_away_once, cluster.new_url()
    assert tui_ir.push(["sun", "moon"], relay.to(url)).added == len(tui_ir.open(url)) == 2


def test_values_go_as_we_read_them(cluster, write):
    rows = "id;Título;Fecha de Emisión;precio\na;Niños;13/02/2024;1.250,5\nb;Canciones;1/3/2024;-\n"
    url = cluster.pushed(write("a.csv", rows), language="es", stemmer="plural")
    collection = tui_ir.open(url)
    assert collection["a"] == {
        "Título": "Niños",
        "Fecha de Emisión": "2024-02-13",
        "precio": 1250.5,
    }
    for query, found in {
        "niño": ["a"],
        "nino": [],
        "canción": ["b"],
        "fecha_de_emision:>2024-02-20": ["b"],
    }.items():
        assert [hit.id for hit in collection.search(query)] == found, query


def test_nothing_else_writes(command, pushed, relay, topics):
    url = relay.to(pushed("classroom"))
    command("search", url, "storm")
    command("explain", url, "storm", "1")
    command("eval", url, *topics)
    command("judgments", "import", url, topics[-1])
    asked = {(method, path.split("?")[0].split("/")[-1]) for method, path, _data in relay.requests}
    assert asked == {("GET", "_mapping"), ("POST", "_search")}


SPANISH = ["el volcán", "dos volcanes", "ella comió", "van a comer", "comio sin tilde", "un año"]
UNSPACED = [
    "ファイアウォールを設定する",
    "ファイルを開く",
    "Debianの猫",
    "ภาษาไทยง่าย",
    "방화벽을 설정",
]


@pytest.mark.parametrize(
    ("texts", "options", "queries"),
    [
        (SPANISH, {"language": "es"}, ["volcán", "volcan", "volcanes", "comer", "año", "ano"]),
        (SPANISH, {"language": "es"}, ["comió", '"comió sin tilde"', "volcá*"]),
        (SPANISH, {"language": "es", "accents": "keep", "stemmer": "none"}, ["comió", "volcan"]),
        (["generously", "general", "dying", "die"], {"stemmer": "porter"}, ["general", "die"]),
        (["loadUserProfile()", "a user", "iPhone"], {}, ["user", "loadUserProfile", "phone"]),
        (["theory¹", "Kepler's laws", "it's"], {}, ["theory", "kepler", "Kepler's"]),
        (UNSPACED, {}, ["ウォール", "ファイル", "debian 猫", "ไทย", "방화벽", '"設定する"']),
        (["كِتَاب", "שָׁלוֹם"], {"stemmer": "none"}, ["كتاب", "שלום"]),
        (["новые книги и packages"], {"language": "ru"}, ["книга", "package"]),
    ],
)
def test_words_are_found_as_on_a_local_index(texts, options, queries, cluster):
    both = tui_ir.open(texts, **options), tui_ir.open(cluster.pushed(texts, **options))
    for query in queries:
        ours, theirs = ({hit.id for hit in collection.search(query)} for collection in both)
        assert theirs == ours, query
