"""A prompted model: against a scripted endpoint, and a real server, both on loopback."""

import json
import os
import socket
import subprocess
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from samples import BEES, FOLDING, read_csv, write_csv

from titlewright import Titler
from titlewright.generators.prompted.replies import title_in

TITLE = "Wildflower Strips Help Bees Through Winter"
SUMMARY = "The study tracked bees.\n\nStrips helped them through winter.\n\nSprays undid that."
KEY = "sk-test-0123456789"


@pytest.mark.parametrize(
    "reply",
    [
        TITLE,
        f"<think>Bees, so be brief.</think>\n{TITLE}",
        f"<thought>Bees, so be brief.</thought>{TITLE}",
        f"[THINK]Bees, so be brief.[/THINK]{TITLE}",
        f"Bees, so be brief.\n</think>\n\n{TITLE}",
        f'Sure! Here is a title: **"{TITLE}"**',
        f"Here's a formal title for it:\n\n**Title:** “{TITLE}”\n\nIt is short. It is clear.",
        f"# {TITLE}",
        f'The research title is: "{TITLE}"',
        f'The title of this paper is "{TITLE}".',
        f"A short, formal title for this study could be:\n\n{TITLE}",
        f"The title for your paper:\n{TITLE}",
        f"1. {TITLE}\n2. Bees in Winter",
    ],
)
def test_the_title_alone_is_taken(reply):
    assert title_in(reply) == TITLE


@pytest.mark.parametrize(
    "title",
    [
        '"Bees" and "Wasps"',
        "Title IX and Sport",
        "OK Computers",
        "The Title IX Effect: Evidence from Sport",
        "The job title premium: what a name is worth",
    ],
)
def test_a_title_keeps_its_own_marks_and_words(title):
    assert title_in(title) == title


@pytest.mark.parametrize(
    "reply",
    [
        SUMMARY,
        BEES,
        "",
        "<think>Bees, so",
        "I'm sorry, I can't help with that",
        "Key points:\nbees",
    ],
)
def test_what_is_no_title(reply):
    assert title_in(reply) == ""


@pytest.mark.parametrize("opening", ["", "<think>Bees.\nSo.</think>\n", "The title is:\n\n"])
def test_a_reply_cut_at_any_place_gives_the_whole_title_or_none(opening):
    reply = f"{opening}{TITLE}\n\nIt is short. It is clear."
    found = [title_in(reply[:end], cut=True) for end in range(len(reply))]
    whole = len(f"{opening}{TITLE}\n")
    assert found == [""] * whole + [TITLE] * (len(reply) - whole)


def said(content, reason="stop"):
    return 200, {}, {"choices": [{"message": {"content": content}, "finish_reason": reason}]}


@pytest.fixture
def endpoint(monkeypatch):
    """Answers with the script's entries in turn, and then with its last. None never answers."""
    monkeypatch.setenv("TITLEWRIGHT_API_KEY", KEY)
    script, requests, over = [], [], threading.Event()

    class Chat(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            sent = {"key": self.headers["Authorization"], "headers": str(self.headers)}
            requests.append(body | sent | {"path": self.path})
            if not (answer := script.pop(0) if script[1:] else script[0]):
                over.wait()
                return
            self.send_response(answer[0])
            for header in (answer[1] | {"Content-Type": "application/json"}).items():
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(json.dumps(answer[2]).encode())

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Chat) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield f"llama3:8b@http://127.0.0.1:{server.server_port}/v1", script, requests
        over.set()
        server.shutdown()


def test_a_request_holds_the_text_the_budget_and_the_key(cli, endpoint):
    model, script, requests = endpoint
    script.append(said(TITLE))
    outcome = cli("suggest", "--text", BEES, "-m", f"{model}:title_tokens=32", "--raw")
    assert outcome.out == f"{TITLE}\n"
    (request,) = requests
    assert (request["path"], request["model"]) == ("/v1/chat/completions", "llama3:8b")
    assert (request["max_tokens"], request["key"]) == (32, f"Bearer {KEY}")
    assert request["messages"][0]["content"].endswith(BEES)


def test_another_services_key_is_never_sent(endpoint, monkeypatch):
    model, script, requests = endpoint
    script.append(said(TITLE))
    monkeypatch.delenv("TITLEWRIGHT_API_KEY")
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    Titler.load(model).suggest(BEES, raw=True)
    assert KEY not in requests[0]["key"]


@pytest.mark.parametrize("header", ["X-Team", "Authorization", "authorization"])
def test_nor_is_anything_else_of_an_openai_account(endpoint, monkeypatch, header):
    model, script, requests = endpoint
    script.append(said(TITLE))
    monkeypatch.setenv("OPENAI_ORG_ID", "private-org")
    monkeypatch.setenv("OPENAI_PROJECT_ID", "private-project")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", f"{header}: private-value")
    Titler.load(model).suggest(BEES, raw=True)
    assert "private" not in requests[0]["headers"]
    assert requests[0]["key"] == f"Bearer {KEY}"


@pytest.mark.parametrize("variable", ["http_proxy", "all_proxy"])
@pytest.mark.parametrize(
    ("host", "proxied"), [("127.0.0.1", False), ("localhost", False), ("model.invalid", True)]
)
def test_only_text_for_another_machine_goes_to_a_proxy(
    endpoint, monkeypatch, variable, host, proxied
):
    """The scripted server is the proxy too. Asked as one, it sees a whole URL for a path."""
    model, script, requests = endpoint
    script.append(said(TITLE))
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv(variable, model.partition("@")[2].removesuffix("/v1"))
    Titler.load(model.replace("127.0.0.1", host)).suggest(BEES, raw=True)
    assert [request["path"].startswith("http://") for request in requests] == [proxied]


def test_a_reply_in_parts_gives_its_text(endpoint):
    model, script, _ = endpoint
    thinking = {"type": "thinking", "thinking": [{"type": "text", "text": "Bees, so be brief."}]}
    script.append(said([thinking, {"type": "text", "text": TITLE}]))
    assert Titler.load(model).suggest(BEES, raw=True).suggestions[0].title == TITLE


def test_a_refused_text_and_a_missing_message_fail_only_their_records(cli, endpoint, tmp_path):
    model, script, requests = endpoint
    too_long = (400, {}, {"error": {"message": "Too many tokens"}})
    filtered = (200, {}, {"choices": [{"finish_reason": "content_filter"}]})
    script += [too_long, said("OK"), filtered, said(TITLE)]
    library = write_csv(tmp_path / "in.csv", [["abstract"], [BEES], [BEES], [BEES]])
    cli("batch", library, "-o", tmp_path / "out.csv", "-m", model, "--raw", "--workers", 1)
    rows = read_csv(tmp_path / "out.csv")
    assert [row["suggestion_status"] for row in rows] == ["failed", "failed", "ok"]
    assert "Too many tokens" in rows[0]["suggestion_note"]
    assert len(requests) == 4


@pytest.mark.parametrize("output_format", ["text", "json"])
def test_it_has_no_card(cli, endpoint, output_format):
    assert "has no card" in cli("models", endpoint[0], "--format", output_format).error(2)


def test_replies_pass_the_same_checks(endpoint):
    model, script, _ = endpoint
    good = ["Sparse Contact Graphs", "Fast Structure Prediction"]
    script += map(said, ["Protein Folding in Sweden", *good])
    assert [s.title for s in Titler.load(model).suggest(FOLDING, n=2).suggestions] == good


def test_a_spent_budget_and_a_summary_fail_only_their_records(cli, endpoint, tmp_path):
    model, script, _ = endpoint
    script += [said("", "length"), said(SUMMARY), said(TITLE)]
    library = write_csv(tmp_path / "in.csv", [["abstract"], [BEES], [BEES], [BEES]])
    cli("batch", library, "-o", tmp_path / "out.csv", "-m", model, "--raw", "--workers", 1)
    spent, chatty, fine = read_csv(tmp_path / "out.csv")
    assert "budget of 64 tokens" in spent["suggestion_note"]
    assert [row["suggestion_status"] for row in (spent, chatty, fine)] == ["failed", "failed", "ok"]


def test_a_model_that_talks_on_past_its_budget_still_gives_its_title(endpoint):
    model, script, _ = endpoint
    script.append(said(f"{TITLE}\n\nThis title is clear, and it", "length"))
    assert Titler.load(model).suggest(BEES, raw=True).suggestions[0].title == TITLE


def test_a_rate_limit_is_waited_out_as_the_server_asks(endpoint, monkeypatch):
    model, script, _ = endpoint
    script += [(429, {"Retry-After": "7"}, {}), said(TITLE)]
    monkeypatch.setattr(time, "sleep", (waits := []).append)
    assert Titler.load(model).suggest(BEES, raw=True).status == "ok"
    assert waits == [7]


@pytest.mark.parametrize(
    ("answer", "says"),
    [
        (None, "no answer in 0.2 s"),
        ((401, {}, {"error": {"message": f"Wrong key {KEY}"}}), "refused the key"),
        ((404, {}, {"error": {"message": f"No such model for {KEY}"}}), "No such model"),
        ((400, {}, [{"error": {"message": "API key not valid"}}]), "API key not valid"),
        ((429, {}, {}), "429"),
        ((200, {}, {"hello": 1}), "/v1"),
    ],
)
def test_a_failing_endpoint_stops_a_batch_that_can_resume(cli, endpoint, tmp_path, answer, says):
    model, script, _ = endpoint
    script.append(answer)
    library = write_csv(tmp_path / "in.csv", [["abstract"], [BEES]])
    timeout = 30 if answer else 0.2
    options = ["-m", f"{model}:retries=0,timeout={timeout}", "--raw"]
    line = cli("batch", library, "-o", tmp_path / "out.csv", *options).error()
    assert says in line
    assert KEY not in line + (tmp_path / "out.csv.journal").read_text()
    assert not (tmp_path / "out.csv").exists()


def test_a_key_in_the_address_is_refused_unprinted(cli):
    for address in (f"http://127.0.0.1/v1?key={KEY}", f"http://me:{KEY}@127.0.0.1/v1"):
        assert KEY not in cli("suggest", "--text", BEES, "-m", f"x@{address}").error(2)


@pytest.mark.download
def test_a_real_server(tmp_path):
    from huggingface_hub import snapshot_download

    files = ["*.json", "merges.txt", "model.safetensors"]
    model = snapshot_download("HuggingFaceTB/SmolLM2-135M-Instruct", allow_patterns=files)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    program = Path(sys.executable).with_name("transformers")
    command = [program, "serve", model, "--host", "127.0.0.1", "--port", str(port)]
    with (tmp_path / "log").open("w") as log:
        server = subprocess.Popen([*command, "--dtype", "float32"], stdout=log, stderr=log)
    try:
        while "Uvicorn running" not in (tmp_path / "log").read_text():
            assert server.poll() is None, (tmp_path / "log").read_text()
            time.sleep(0.2)
        titler = Titler.load(f"{model}@http://127.0.0.1:{port}/v1:timeout=300", workers=1)
        results = list(titler.suggest_many([BEES, FOLDING], raw=True))
    finally:
        server.kill()
        server.wait()
    titles = [result.suggestions[0].title for result in results if result.suggestions]
    assert any(word in " ".join(titles).lower() for word in ("bee", "fold", "protein")), results
