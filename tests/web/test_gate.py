import http.client
import os
import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
import requests
from samples import BEES, records, write_jsonl
from serving import eventually, serving

from titlewright.checks.checker import Checker
from titlewright.web.access import Access

TOKEN = "a-token-for-these-tests"


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "localhost:8000", "Origin": "http://localhost:8000"}, 200),
        ({"Host": "[::1]:8000"}, 200),
        ({"Host": "rebound.example"}, 403),
        ({"Host": "127.0.0.1.example"}, 403),
        ({"Host": "["}, 403),
        ({"Origin": "https://other.example"}, 403),
        ({"Host": "localhost:8000", "Origin": "http://localhost:9"}, 403),
        ({"Origin": "null"}, 403),
    ],
)
def test_other_sites_are_kept_out(address, headers, status):
    answer = requests.get(f"{address}/v1/models", headers=headers)
    assert answer.status_code == status
    assert "default-src 'self'" in answer.headers["content-security-policy"]


def test_a_token_guards_the_api_but_not_the_page(pipelines):
    with serving(pipelines, Access(TOKEN, frozenset({"titles.example"}))) as address:

        def status(path="/v1/models", **headers):
            return requests.get(address + path, headers=headers).status_code

        assert (
            status() == status(Authorization="Bearer wröng") == status(Authorization=TOKEN) == 401
        )
        assert status("/") == status("/health") == 200
        right = {"Authorization": f"Bearer {TOKEN}"}
        assert status(**right) == status(**right, Host="Titles.example") == 200
        assert status(**right, Origin="https://titles.example") == 200
        assert status(**right, Host="other.example") == 403


@pytest.mark.parametrize("path", ["/v1/suggest", "/v1/read", "/v1/libraries"])
@pytest.mark.parametrize("declared", [True, False])
def test_a_large_body_is_refused_before_its_end(pipelines, path, declared):
    with serving(pipelines, json_bytes=999, manuscript_bytes=999, library_bytes=999) as address:
        connection = http.client.HTTPConnection(address.removeprefix("http://"), timeout=60)
        connection.putrequest("POST", path)
        connection.putheader("Content-Type", "multipart/form-data; boundary=b")
        size = ("Content-Length", "1000") if declared else ("Transfer-Encoding", "chunked")
        connection.putheader(*size)
        connection.endheaders(None if declared else b"3e8\r\n" + b"x" * 1000 + b"\r\n")
        answer = connection.getresponse()
        assert (answer.status, b"limit of" in answer.read()) == (413, True)
        connection.close()


def test_read_refuses_more_than_it_can_give_back(pipelines, tmp_path):
    files = {"file": ("a.jsonl", write_jsonl(tmp_path / "a", records(3)).read_bytes())}
    with serving(pipelines, read_records=2) as address:
        assert requests.post(f"{address}/v1/read", files=files).status_code == 413


def test_a_full_queue_says_when_to_come_back(pipelines, held):
    with serving(pipelines, queue=1) as address, ThreadPoolExecutor() as pool:

        def ask():
            return requests.post(f"{address}/v1/suggest", json={"text": BEES, "model": "lead"})

        first = pool.submit(ask)
        eventually(lambda: held.batches)
        refused = ask()
        assert (refused.status_code, refused.headers["retry-after"]) == (503, "5")
        assert requests.get(f"{address}/health").json() == {"status": "ok"}
        held.go.set()
        assert first.result().ok
        assert eventually(lambda: ask().ok)


def test_a_fault_is_logged_without_the_text(address, monkeypatch, caplog):
    monkeypatch.setattr(Checker, "check", lambda self, document, *_, **__: int(document.text))
    monkeypatch.setattr("titlewright.web.gate.log.handlers", [caplog.handler])
    answer = requests.post(f"{address}/v1/check", json={"text": BEES, "title": "Bees"})
    assert answer.status_code == 500
    assert "ValueError" in caplog.text
    assert "honeybee" not in caplog.text + answer.text


def test_the_command_serves_until_it_is_stopped_and_logs_no_text(tiny_generator):
    command = [sys.executable, "-m", "titlewright", "serve", "--port", "0", "-m", tiny_generator]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, env=os.environ | {"TITLEWRIGHT_TOKEN": ""}, **pipes) as server:
        try:
            address = server.stdout.readline().strip()
            assert address.startswith("http://127.0.0.1:")
            answer = requests.post(f"{address}/v1/suggest?honeybee", json={"text": BEES}).json()
            assert (answer["status"], answer["model"]) == ("ok", tiny_generator.name)
        finally:
            server.send_signal(signal.SIGINT)
        logged = "".join(server.communicate())
    assert server.returncode == 0
    assert "honeybee" not in logged
    assert "Traceback" not in logged


def test_what_the_command_refuses(cli, monkeypatch):
    monkeypatch.delenv("TITLEWRIGHT_TOKEN", raising=False)
    assert "set TITLEWRIGHT_TOKEN" in cli("serve", "--host", "0.0.0.0").error(2)
    assert "both be called" in cli("serve", "--port", 0, "-m", "lead", "-m", "lead").error(2)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "in use" in cli("serve", "--port", taken.getsockname()[1]).error()
    monkeypatch.setenv("TITLEWRIGHT_TOKEN", "short")
    assert "at least 16" in cli("serve").error(2)
