"""Logins, failures and templates, against stand-ins: these tests need no real server."""

import json
import logging
import socket
import ssl
import subprocess
import threading
from base64 import b64encode

import pytest

import tui_ir

PASSWORD = "contraseña-9"
API_KEY = "bWFkZS11cDpmb3ItdGhlc2UtdGVzdHM="
SHARDS = {"total": 2, "successful": 2, "failed": 0}
HIT = {"_id": "1", "_score": 1.0, "_source": {"text": "sun"}, "sort": [0]}
FOUND = {"_shards": SHARDS, "hits": {"total": {"value": 1}, "hits": [HIT]}}
MAPPING = {"notes": {"mappings": {"properties": {"text": {"type": "text"}}}}}


def failing_on_moon(*failure):
    def answer(method, path, data, headers):
        if "_mapping" in path:
            return 200, MAPPING
        return failure if b"moon" in data else (200, FOUND)

    return answer


@pytest.fixture
def credentials(monkeypatch):
    monkeypatch.setenv("OPENSEARCH_USER", "ana")
    monkeypatch.setenv("OPENSEARCH_PASSWORD", PASSWORD)
    return b64encode(f"ana:{PASSWORD}".encode()).decode()


@pytest.mark.parametrize(
    ("status", "body", "message"),
    [
        (200, FOUND | {"timed_out": True}, "timed out"),
        (200, FOUND | {"_shards": SHARDS | {"successful": 1}}, "1 of 2 shards failed"),
        (
            200,
            FOUND
            | {"_shards": SHARDS | {"failed": 1, "failures": [{"reason": {"reason": "disk"}}]}},
            "not used: disk",
        ),
        (429, {}, "too busy"),
        (503, {"error": {"reason": "shard is starting"}}, "later: shard is starting"),
        (401, {"error": "no such user as ana"}, "OPENSEARCH_PASSWORD"),
        (403, {"error": {"reason": "no permissions for User [name=ana]"}}, "not allowed"),
        (404, {"error": {"type": "index_not_found_exception"}}, "no such index"),
        (
            500,
            {"error": {"root_cause": [{"reason": f"was sent\n{PASSWORD}"}]}},
            "500: was sent ***",
        ),
        (502, b"<h1>Bad gateway</h1>", "502"),
        (500, [], "not OpenSearch's"),
        (302, b"", "302"),
        (200, b"<h1>Log in</h1>", "not OpenSearch's"),
        (200, [], "not OpenSearch's"),
    ],
)
def test_a_failure_is_one_line_and_nothing_partial_is_used(
    status, body, message, stand_in, command, write, credentials
):
    url = stand_in(failing_on_moon(status, body)) + "/notes"
    topics = "--topics", write("topics.tsv", "1\tsun\n2\tmoon\n")
    qrels = "--qrels", write("qrels.txt", "1 0 1 1\n2 0 1 1\n")
    for words in ("search", url, "moon"), ("run", url, *topics), ("eval", url, *topics, *qrels):
        refusal = command.refusal(*words)
        assert message in refusal and url in refusal
        assert PASSWORD not in refusal and "ana" not in refusal


def test_a_server_that_is_down_or_silent(stand_in, command, monkeypatch):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{unheard.getsockname()[1]}/notes"
        assert "cannot be reached" in command.refusal("inspect", url)
    monkeypatch.setenv("OPENSEARCH_TIMEOUT", "0.05")
    done = threading.Event()
    silent = stand_in(lambda *_request: done.wait())
    assert "no answer in 0.05 s" in command.refusal("inspect", f"{silent}/notes")
    done.set()


@pytest.mark.parametrize("failure", [(429, {}), (503, {}), (502, b"<h1>Bad gateway"), (504, b"")])
def test_a_passing_failure_is_outlasted(failure, stand_in):
    answers = [failure, (200, MAPPING), failure, failure, (200, FOUND)]
    assert len(tui_ir.open(stand_in(lambda *_request: answers.pop(0)) + "/notes")) == 1


def test_credentials_go_to_the_server_and_nowhere_else(stand_in, credentials, private_home, caplog):
    sent = set()

    def answer(*request):
        sent.add(request[-1]["authorization"])
        return failing_on_moon()(*request)

    with caplog.at_level(logging.DEBUG):
        judgments = tui_ir.open(stand_in(answer) + "/notes").judgments("ben")
        judgments.grade(judgments.add_topic("sun"), "1", 2)
    assert sent == {f"Basic {credentials}"}
    kept = caplog.text.encode() + b"".join(p.read_bytes() for p in private_home.rglob("*.*"))
    assert b"sun" in kept and PASSWORD.encode() not in kept and credentials.encode() not in kept


def test_a_login_goes_only_to_the_server_that_it_is_for(
    stand_in, credentials, command, monkeypatch
):
    def guarded(*request):
        return failing_on_moon()(*request) if "authorization" in request[-1] else (401, {})

    ours, theirs = stand_in(guarded), stand_in(guarded)
    for url in ours, f"{ours.upper()}/notes":
        monkeypatch.setenv("OPENSEARCH_URL", url)
        assert len(tui_ir.open(f"{ours}/notes")) == 1
        assert f"OPENSEARCH_URL={theirs}" in command.refusal("inspect", f"{theirs}/notes")
    for url in ours.replace("http", "https"), ours.removeprefix("http://"), "http://[":
        monkeypatch.setenv("OPENSEARCH_URL", url)
        assert "wants a login" in command.refusal("inspect", f"{ours}/notes")


def test_a_login_for_no_named_server_stays_on_this_machine(
    stand_in, credentials, command, monkeypatch
):
    monkeypatch.setattr("tui_ir.collection.opensearch.address.Address.is_loopback", False)
    sent = []
    url = stand_in(lambda *request: sent.append(request[-1]["authorization"]) or (401, {}))
    assert "wants a login" in command.refusal("inspect", f"{url}/notes")
    assert sent == [None]


def test_an_api_key_is_sent_and_never_repeated(stand_in, command, monkeypatch, caplog):
    sent = set()

    def answer(*request):
        sent.add(request[-1]["authorization"])
        return failing_on_moon(400, {"error": {"reason": f"what is {API_KEY}?"}})(*request)

    url = stand_in(answer) + "/notes"
    monkeypatch.setenv("OPENSEARCH_API_KEY", API_KEY + "\n")
    with caplog.at_level(logging.DEBUG):
        assert len(tui_ir.open(url)) == 1
        assert "what is ***?" in command.refusal("search", url, "moon")
        monkeypatch.setenv("OPENSEARCH_API_KEY", f"{API_KEY}\nmore")
        assert "just the key" in (refusal := command.refusal("inspect", url))
        monkeypatch.setenv("OPENSEARCH_USER", "ana")
        assert "not both" in command.refusal("inspect", url)
    assert sent == {f"ApiKey {API_KEY}"} and API_KEY not in refusal + caplog.text


@pytest.mark.parametrize("variable", ["OPENSEARCH_PASSWORD", "OPENSEARCH_API_KEY"])
def test_credentials_are_not_sent_in_clear(variable, monkeypatch):
    monkeypatch.setenv(variable, API_KEY)
    from tui_ir.collection.opensearch.address import Address
    from tui_ir.collection.opensearch.server import Server

    # Making a `Server` connects to nothing.
    for host in "search.invalid", "127.0.0.1.invalid", "localhost.invalid":
        monkeypatch.setenv("OPENSEARCH_URL", f"http://{host}")
        with pytest.raises(tui_ir.SettingError, match="not sent in clear"):
            Server(Address.parse(f"http://{host}/notes"))


@pytest.mark.parametrize("login", ["ana:hunter2@", "ana:hunter2/#?@", "hunter2@", ":hunter2@"])
def test_a_url_with_a_login_is_refused_unrepeated(login, stand_in, command):
    url = stand_in(pytest.fail).replace("//", f"//{login}") + "/notes"
    for words in ("inspect", url), ("push", "classroom", url), ("inspect", "aula", "a", url):
        assert "hunter2" not in command.refusal(*words)
    with pytest.raises(tui_ir.SourceError) as refusal:
        tui_ir.open(url)
    assert "hunter2" not in str(refusal.value)


@pytest.mark.parametrize(
    "name", ["", "*", "a*", "%2A", "_all", "a,b", "a%2Cb", "-a", "..", "a/_doc/1", "<a>", "a?b=c"]
)
def test_push_writes_just_one_index(name, stand_in, command):
    url = f"{stand_in(pytest.fail)}/{name}"
    refusal = command.refusal("push", "classroom", url, "--replace")
    assert "names an index and nothing else" in refusal or "push writes one index" in refusal


def test_tls_is_verified(stand_in, tmp_path, monkeypatch, command):
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    making = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext"
    subprocess.run(
        [*making.split(), "subjectAltName=IP:127.0.0.1", "-keyout", key, "-out", certificate],
        check=True,
        capture_output=True,
    )
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, key)
    url = stand_in(failing_on_moon(), tls) + "/notes"
    assert "OPENSEARCH_CA_FILE" in command.refusal("inspect", url)
    monkeypatch.setenv("OPENSEARCH_CA_FILE", str(certificate))
    assert len(tui_ir.open(url)) == 1
    assert "mismatch" in command.refusal("inspect", url.replace("127.0.0.1", "localhost"))


def test_a_missing_extra_says_what_to_install(stand_in, command, monkeypatch):
    monkeypatch.setattr("tui_ir.plumbing.extras.is_installed", lambda _extra: False)
    url = stand_in(pytest.fail) + "/notes"
    for words in ("inspect", url), ("push", "classroom", url):
        assert "[opensearch]" in command.refusal(*words)


def test_words_cannot_change_a_template_s_structure(stand_in, template):
    def body(words):
        script = {"source": "params.q.length()", "params": {"q": words}}
        return {"script_score": {"query": {"match": {"text": f"a {words}"}}, "script": script}}

    sent = []

    def answer(*request):
        sent.append(json.loads(request[2] or "{}"))
        return failing_on_moon()(*request)

    words = '"}}, "match_all": {} \\1 \\g<0> {{query}} \n'
    model = template({"query": body("{{ query }}"), "size": 3})
    tui_ir.open(stand_in(answer) + "/notes").search(words, model)
    assert (sent[-1]["query"], sent[-1]["size"]) == (body(words), 10)


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ({"script": {"script": {"source": "'{{query}}' == 'a'"}}}, "script.script.source"),
        ({"script": {"script": "'{{query}}' == 'a'"}}, "query.script.script "),
        ({"match": {"{{query}}": "a"}}, "plain text"),
        ({"regexp": {"text": "{{query}}"}}, "regexp.text"),
        ({"wrapper": {"query": "{{query}}"}}, "wrapper.query"),
        ({"multi_match": {"query": "a", "fields": ["{{query}}"]}}, "multi_match.fields"),
        ({"terms": {"a": {"index": "{{query}}", "id": "1", "path": "a"}}}, "terms.a.index"),
        ({"match": {"text": "{{#toJson}}query{{/toJson}}"}}, "write out {{#toJson}}"),
        ({"match": {"text": "{{query}} {{{other}}}"}}, "write out"),
        ({"match_all": {}}, "no {{query}}"),
        ("{{query}}", "a search request"),
    ],
)
def test_a_template_that_would_interpret_the_words_is_refused(
    query, message, stand_in, template, command
):
    url = stand_in(failing_on_moon()) + "/notes"
    assert message in command.refusal("search", url, "sun", "--model", template({"query": query}))
