"""A real server, named by TUI_IR_TEST_OPENSEARCH, and stand-ins on loopback for its failures."""

import json
import os
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from secrets import token_hex
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener

import pytest

import tui_ir


@pytest.fixture(autouse=True)
def client_without_settings(monkeypatch):
    pytest.importorskip("opensearchpy")
    for name in "URL", "USER", "PASSWORD", "API_KEY", "CA_FILE", "TIMEOUT":
        monkeypatch.delenv(f"OPENSEARCH_{name}", raising=False)
    monkeypatch.setattr("time.sleep", lambda _seconds: None)


class Cluster:
    """Speaks plain HTTP, so that what it tells does not pass through the code under test."""

    def __init__(self, url):
        self.url, self.prefix = url, f"test-{token_hex(4)}-"

    def send(self, method, path, data, headers=None):
        request = Request(
            self.url + path, data, headers or {"content-type": "application/json"}, method=method
        )
        try:
            with build_opener(ProxyHandler({})).open(request) as response:
                return response.status, json.load(response)
        except HTTPError as error:
            return error.code, json.load(error)

    def __call__(self, method, url, body=None):
        data = body if body is None or isinstance(body, bytes) else json.dumps(body).encode()
        status, answer = self.send(method, url.removeprefix(self.url), data)
        assert status < 300, answer
        return answer

    def new_url(self):
        return f"{self.url}/{self.prefix}{token_hex(4)}"

    def indexes(self, url):
        return sorted(self("GET", f"{url}*/_alias"))

    def index(self, documents, properties=None, settings=None, url=None, **mappings):
        """The URL of a new index that `push` did not make."""
        url = url or self.new_url()
        mappings["properties"] = properties or {}
        self(
            "PUT",
            url,
            {"settings": {"number_of_shards": 2, **(settings or {})}, "mappings": mappings},
        )
        lines = [x for id, fields in documents.items() for x in ({"index": {"_id": id}}, fields)]
        data = "".join(json.dumps(line) + "\n" for line in lines).encode()
        assert not self("POST", f"{url}/_bulk?refresh", data)["errors"]
        return url

    def pushed(self, source, **options):
        url = self.new_url()
        assert not tui_ir.push(source, url, shards=2, **options).rejected
        return url


@pytest.fixture(scope="session")
def cluster():
    if not (url := os.environ.get("TUI_IR_TEST_OPENSEARCH")):
        pytest.skip("TUI_IR_TEST_OPENSEARCH names no server")
    cluster = Cluster(url)
    yield cluster
    for name in cluster.indexes(f"{url}/{cluster.prefix}"):
        cluster("DELETE", f"/{name}")


@pytest.fixture
def pushed(cluster, _pushed={}):  # noqa: B006
    """The URL of a bundled corpus, pushed once for all the tests that only read it."""

    def pushed(name):
        if name not in _pushed:
            _pushed[name] = cluster.pushed(name)
        return _pushed[name]

    return pushed


@pytest.fixture
def topics(tmp_path):
    """The options that name the classroom's topics and qrels."""
    layout = tui_ir.open("classroom").source.layout
    return ["--topics", layout.topics, "--qrels", layout.qrels]


@pytest.fixture
def template(write):
    def template(body):
        return f"opensearch:template={write(f'{token_hex(4)}.json', json.dumps(body))}"

    return template


@pytest.fixture
def stand_in():
    """Serves `answer(method, path, data, headers)`, which gives a status and JSON, or bytes."""
    servers = []

    def stand_in(answer, tls=None):
        class Handler(BaseHTTPRequestHandler):
            def respond(self):
                data = self.rfile.read(int(self.headers.get("content-length", 0)))
                status, body = answer(self.command, self.path, data or None, self.headers)
                self.send_response(status)
                is_json = not isinstance(body, bytes)
                self.send_header("content-type", "application/json" if is_json else "text/html")
                self.end_headers()
                self.wfile.write(json.dumps(body).encode() if is_json else body)

            do_GET = do_POST = do_PUT = do_DELETE = respond

            def log_message(self, *_arguments):
                pass

        server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        server.handle_error = lambda *_arguments: None
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        servers.append(server)
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        return f"{'https' if tls else 'http'}://127.0.0.1:{server.server_port}"

    yield stand_in
    for server in servers:
        server.shutdown()
        server.server_close()


@pytest.fixture
def relay(cluster, stand_in):
    """Stands before the real server, logs the requests, and lets `meddle` answer any itself."""

    class Relay:
        def __init__(self):
            self.requests, self.meddle = [], lambda method, path, data: None
            self.url = stand_in(self.answer)

        def answer(self, method, path, data, _headers):
            self.requests.append((method, path, data))
            return self.meddle(method, path, data) or cluster.send(method, path, data)

        def to(self, url):
            return self.url + url.removeprefix(cluster.url)

    return Relay()
