"""Servers, programs and the ledger. Every server here is a mock on loopback."""

import json
import math
import re
import shlex
import shutil
import sys
import threading
import time
from contextlib import suppress
from email.utils import formatdate
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import msgspec
import pytest
from synthesis.scripted import Scripted

from cwm import CwmError
from cwm.synthesis.judge import GRADE, score
from cwm.synthesis.ledger import Call, Ledger, Spent, Usage
from cwm.synthesis.models import Agent, Program, Reply, redact
from cwm.synthesis.server import Server
from support import ROOT

KEY = "sk-test-4f9c2a7e1b"
STORED = ROOT / "tests" / "synthesis" / "stored"


@pytest.fixture
def serve():
    """Starts a server that answers with `respond(request) -> (status, body, *headers)`.

    Gives its URL and requests. A body of None never ends.
    """
    pytest.importorskip("openai")
    servers = []

    def start(respond):
        requests = []

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
                requests.append(request | {"authorization": self.headers["Authorization"]})
                status, body, *headers = respond(request)
                self.send_response(status)
                self.send_header("Content-Type", "text/html" if isinstance(body, str) else "application/json")
                for header in headers:
                    self.send_header(*header)
                self.end_headers()
                with suppress(OSError):  # the client hangs up
                    while body is None:
                        self.wfile.write(b" ")
                        time.sleep(0.1)
                    self.wfile.write(json.dumps(body).encode())

            def log_message(self, *_):
                pass

        servers.append(server := ThreadingHTTPServer(("127.0.0.1", 0), Handler))
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        return f"http://127.0.0.1:{server.server_port}/v1", requests

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()


def completion(content, finish_reason="stop", refusal=None, **choice):
    message = {"role": "assistant", "content": content, "refusal": refusal}
    usage = {"prompt_tokens": 7, "completion_tokens": 3}
    return 200, {"choices": [{"message": message, "finish_reason": finish_reason, **choice}], "usage": usage}


def python(script):
    return shlex.join([sys.executable, "-S", "-c", script])


@pytest.mark.parametrize(
    ("answer", "text", "ending"),
    [
        (completion("Yes\r\nNo \ud800"), "Yes\nNo ?", "complete"),
        (completion("Ye", "length"), "Ye", "truncated"),
        (completion(None, "length"), "", "truncated"),
        (completion(" \n"), "", "empty"),
        (completion(None, refusal="No."), "No.", "refused"),
        (completion(None, "content_filter"), "", "refused"),
        (
            completion([{"type": "thinking", "text": "Hm"}, *({"type": "text", "text": t} for t in "OK")]),
            "OK",
            "complete",
        ),
    ],
)
def test_how_replies_end(serve, answer, text, ending):
    url, _ = serve(lambda _: answer)
    ledger = Ledger()
    assert ledger.ask(Server("m", url, 5), "write", "Hello") == Reply(text, ending, 7, 3)
    assert ledger.usage == Usage(calls=1, prompt_tokens=7, reply_tokens=3, requests=1)


def test_only_the_options_that_were_given_are_sent(serve, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    url, requests = serve(lambda _: completion("Yes"))
    Server("m", url, 5, temperature=0, max_completion_tokens=None).reply("Hello")
    messages = [{"role": "user", "content": "Hello"}]
    assert requests == [
        {"model": "m", "messages": messages, "temperature": 0, "authorization": f"Bearer {KEY}"}
    ]


def test_the_odds_are_those_of_the_grade_and_not_of_another_letter(serve):
    def token(text, **odds):
        others = [{"token": f" {other}", "logprob": math.log(chance)} for other, chance in odds.items()]
        return {"token": text, "logprob": -1, "top_logprobs": others}

    tokens = [token("A", T=1), token(" slip.\nGrade:"), token(" A", A=0.6, T=0.2, The=0.2), token("\nI", I=1)]
    url, requests = serve(lambda _: completion("A slip.\nGrade: A\nI", logprobs={"content": tokens}))
    assert score(Server("m", url, 5).reply("Hello", GRADE)) == pytest.approx(0.75)
    assert (requests[0]["logprobs"], requests[0]["top_logprobs"]) == (True, 20)


@pytest.mark.parametrize(("null", "value"), [(" T", 1), (" A", 1), (" B", 0.5)])
def test_a_log_probability_may_be_null(serve, null, value):
    tops = [{"token": token, "logprob": None if token == null else -1} for token in {" A", " T", null}]
    tokens = [{"token": "Grade:", "logprob": None}, {"token": " A", "logprob": None, "top_logprobs": tops}]
    url, _ = serve(lambda _: completion("Grade: A", logprobs={"content": tokens}))
    assert score(Server("m", url, 5).reply("Hello", GRADE)) == value


def test_a_limit_goes_by_its_older_name_until_a_server_refuses_that(serve):
    refusal = 400, {"error": {"message": "'max_tokens' is not supported. Use 'max_completion_tokens'."}}
    url, requests = serve(lambda request: refusal if "max_tokens" in request else completion("Grade: T"))
    server = Server("m", url, 5, max_completion_tokens=9)
    assert [score(server.reply("Hello", GRADE)) for _ in range(2)] == [0, 0]
    sent = [(r.get("max_tokens"), r.get("max_completion_tokens"), r["logprobs"]) for r in requests]
    assert sent == [(9, None, True), (None, 9, True), (None, 9, True)]
    assert server.identity == "m [('max_completion_tokens', 9)]"  # which names its saved replies


@pytest.mark.parametrize(
    "header",
    [
        lambda _: ("Retry-After", "2"),
        lambda _: ("retry-after-ms", "2000"),
        lambda ready: ("Retry-After", formatdate(ready + 1, usegmt=True)),
    ],
    ids=["seconds", "milliseconds", "date"],
)
def test_a_server_is_not_asked_again_before_it_said_so(serve, header):
    ready = []

    def respond(_):
        ready.append(time.time() + 2)
        return completion("Yes") if time.time() >= ready[0] else (429, {}, header(ready[0]))

    url, requests = serve(respond)
    assert (Server("m", url, 600).reply("Hello").text, len(requests)) == ("Yes", 2)


def test_a_busy_server_is_waited_for_and_every_request_is_counted(serve):
    url, requests = serve(lambda _: completion("Yes") if requests[3:] else (503, {}, ("Retry-After", "soon")))
    ledger = Ledger(1)
    assert ledger.ask(Server("m", url, 600), "write", "Hello").text == "Yes"
    assert (ledger.usage.calls, ledger.usage.requests) == (1, 4)


@pytest.mark.parametrize(
    ("answer", "complaint", "count"),
    [
        (
            (429, {"error": {"message": "Slow"}}, ("Retry-After", "3600")),
            "pause of 3,600 s.*--timeout.*Slow",
            1,
        ),
        ((429, {"error": {"message": "Pay", "code": "insufficient_quota"}}), "Pay", 1),
        ((500, {"error": {"message": "Oops"}}), "Oops", 3),
    ],
)
def test_waiting_that_cannot_help_is_not_done(serve, answer, complaint, count):
    url, requests = serve(lambda _: answer)
    with pytest.raises(CwmError, match=complaint):
        Server("m", url, 600).reply("Hello")
    assert len(requests) == count


@pytest.mark.parametrize("answer", [(200, None), (429, {})], ids=["trickles", "stays busy"])
def test_the_timeout_is_for_the_whole_reply(serve, answer):
    url, _ = serve(lambda _: answer)
    with pytest.raises(CwmError, match="Raise --timeout"):
        Server("m", url, 2).reply("Hello")


@pytest.mark.parametrize("choice", [{}, {"message": None}])
@pytest.mark.parametrize(
    ("reason", "ending"),
    [("content_filter", "refused"), ("content_filter: OTHER", "refused"), ("length", "truncated")],
)
def test_a_choice_that_was_stopped_needs_no_message(serve, choice, reason, ending):
    url, _ = serve(lambda _: (200, {"choices": [choice | {"finish_reason": reason}]}))
    assert Server("m", url, 60).reply("Hello", GRADE) == Reply("", ending)


@pytest.mark.parametrize(
    ("text", "tokens", "value"),
    [
        ("Grade: A\nNo.\nGrade: T", "Grade:/ A/\nNo.\nGrade:/ T/<|im_end|>", 0.25),
        ("Grade: A\nNo.\nGrade: T<|im_end|>", "Grade:/ A/\nNo.\nGrade:/ T/<|im_end|>", 0.25),
        ("Grade: A\nNo.\nGrade: T", "Grade:/ĠA/ĊNo.ĊGrade:/ĠT/<|END_OF_TURN_TOKEN|>", 0.25),
        ("Grade:\nT", "Grade:/<0x0A>/T/</s>", 0.25),
        ("T", "<think>Grade:/ A/\n</think>/T/<|eot_id|>", 0.25),
        ("Grade: A\nNo.\nGrade: T", "Grade:/ A", 0),
    ],
)
def test_the_odds_are_those_of_the_final_grade_whatever_else_the_tokens_hold(serve, text, tokens, value):
    def token(spelling):
        odds = [(spelling, 0.75), ("A", 0.25)]
        tops = [{"token": other, "logprob": math.log(chance)} for other, chance in odds]
        return {"token": spelling, "logprob": -1, "top_logprobs": tops}

    listed = list(map(token, re.split(r"(?<!<)/", tokens)))
    url, _ = serve(lambda _: completion(text, logprobs={"content": listed}))
    assert score(Server("m", url, 60).reply("Hello", GRADE)) == pytest.approx(value)


@pytest.mark.parametrize(
    ("answer", "complaint"),
    [
        ((200, {"error": {"message": "Provider is down", "code": 502}}), "error: Provider is down$"),
        (completion("def half(", "error", error={"message": "Upstream closed"}), "error: Upstream closed$"),
        (completion("def half(", "error"), "does not say why"),
    ],
)
def test_an_error_with_status_200_is_shown_and_never_saved(serve, tmp_path, answer, complaint):
    url, _ = serve(lambda _: answer)
    with pytest.raises(CwmError, match=complaint):
        Ledger(None, tmp_path / "log", tmp_path).ask(Server("m", url, 5), "write", "Hello")
    assert not list(tmp_path.iterdir())


def test_a_server_that_rejects_log_probabilities_is_asked_for_them_once(serve):
    url, requests = serve(lambda request: (400, {}) if "logprobs" in request else completion("Grade: T"))
    server = Server("m", url, 5)
    assert [score(server.reply("Hello", GRADE)) for _ in range(2)] == [0, 0]
    assert ["logprobs" in request for request in requests] == [True, False, False]


@pytest.mark.parametrize(
    ("answer", "complaint"),
    [
        ((401, {"error": {"message": f"Bad key {KEY[:12]}***"}}), "refuses the key"),
        ((404, {"error": {"message": f"No such model for {KEY}"}}), "No such model for \\[redacted\\]"),
        ((200, {"choices": []}), "no chat completion"),
        ((200, "<html>"), "no chat completion"),
    ],
)
def test_errors_of_a_server_never_show_the_key(serve, monkeypatch, answer, complaint):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    url, _ = serve(lambda _: answer)
    with pytest.raises(CwmError, match=complaint) as error:
        Server("m", url.replace("//", "//me:hunter2@"), 5).reply("Hello")
    assert KEY[:12] not in str(error.value) and "hunter2" not in str(error.value)


def test_keys_reach_no_model_transcript_or_saved_reply(monkeypatch, tmp_path):
    monkeypatch.setenv("OTHER_TOKEN", KEY)
    leaky = Program(python(f"import os; print(input()[::-1], os.environ['OTHER_TOKEN']) # {KEY}"), 10)
    reply = Ledger(None, tmp_path / "log", tmp_path).ask(leaky, "write", KEY)
    assert reply.text == "]detcader[ [redacted]"
    assert [KEY in path.read_text() for path in tmp_path.iterdir()] == [False, False]


@pytest.mark.parametrize("placeholder", ["EMPTY", "anything"])
def test_a_placeholder_for_a_key_is_left_in_a_module(monkeypatch, placeholder):
    monkeypatch.setenv("OPENAI_API_KEY", placeholder)
    assert redact(f"{placeholder} = 0") == f"{placeholder} = 0"


@pytest.mark.parametrize(
    ("command", "complaint"),
    [
        (python(f"import sys; sys.exit('no credit for {KEY}')"), "status 1: no credit for \\[redacted\\]"),
        (python("import time; time.sleep(30)"), "no reply in 1 s"),
        ("./no-such-program", "cannot run ./no-such-program"),
        ("", "is empty"),
        ("echo 'open", "not closed"),
    ],
)
def test_programs_that_fail(monkeypatch, command, complaint):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    with pytest.raises(CwmError, match=complaint):
        Program(command, 1).reply("Hello")


def test_an_agent_edits_the_last_module_in_a_folder_of_its_own(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    Path("rules.py").write_text("mine")
    Path("agent.py").write_text(
        "import os, sys; print(input(), file=open(sys.argv[1], 'a')); print(os.getcwd())"
    )
    agent = Agent(f"{sys.executable} -S agent.py rules.py", 10)
    replies = list(Ledger().ask_all("write", [(agent.holding("old\n"), "new"), (agent, "first")]))
    assert [reply.file for reply in replies] == ["old\nnew\n", "first\n"]
    assert Path("rules.py").read_text() == "mine" and not any(Path(reply.text).exists() for reply in replies)
    assert Ledger().ask(Agent("rm rules.py", 10), "write", "Hello") == Reply("", "empty", file="")


def test_calls_are_made_side_by_side_and_kept_in_order(tmp_path):
    together = threading.Barrier(3, timeout=30)
    model = Scripted(lambda prompt: prompt * (together.wait() >= 0))
    ledger, texts = Ledger(3, tmp_path / "log", parallel=4), []
    with pytest.raises(Spent):
        texts.extend(reply.text for reply in ledger.ask_all("write", [(model, text) for text in "abcd"]))
    logged = [json.loads(line)["prompt"] for line in (tmp_path / "log").read_text().splitlines()]
    assert texts == logged == list("abc") and ledger.usage.calls == 3


def test_a_call_that_fails_loses_none_beside_it(tmp_path):
    together = threading.Barrier(2, timeout=30)
    model = Scripted(
        lambda prompt: Program("false", 5).reply("") if together.wait() >= 0 and prompt == "a" else prompt
    )
    with pytest.raises(CwmError, match="status 1"):
        next(Ledger(resume=tmp_path, parallel=2).ask_all("write", [(model, "a"), (model, "b")]))
    assert Ledger(0, resume=tmp_path).ask(model, "write", "b").text == "b"


def test_a_resumed_run_gets_the_same_replies_and_pays_only_for_new_ones(tmp_path):
    model, first = Scripted("one", "two", "three"), Ledger(2, resume=tmp_path)
    assert [first.ask(model, "write", "Hello").text for _ in range(2)] == ["one", "two"]
    with pytest.raises(Spent):
        first.ask(model, "write", "Hello")
    again = Ledger(2, resume=tmp_path)
    assert [again.ask(model, "write", "Hello").text for _ in range(3)] == ["one", "two", "three"]
    assert again.ask(Scripted("four", name="other"), "write", "Hello").text == "four"
    assert again.usage == Usage(calls=2, reused=2, uncounted=2)


def test_stored_replies_and_transcripts_keep_their_format(tmp_path):
    ledger = Ledger(0, tmp_path / "log", Path(shutil.copytree(STORED / "resume", tmp_path / "resume")))
    assert ledger.ask(Scripted(), "grade", "Hello") == Reply("Grade: A", "complete", 7, 3, [(" A", 0.75)])
    assert (tmp_path / "log").read_text() == (STORED / "transcript.jsonl").read_text()
    assert msgspec.json.decode((tmp_path / "log").read_bytes(), type=Call).reused


@pytest.mark.parametrize(
    ("old", "new", "remedy"), [('"format":1', '"format":2', "Upgrade"), ("}}", "", "Delete")]
)
def test_a_saved_reply_that_cannot_be_read(tmp_path, old, new, remedy):
    [saved] = (STORED / "resume").iterdir()
    (tmp_path / saved.name).write_text(saved.read_text().replace('},"reused":false}', "}}").replace(old, new))
    with pytest.raises(CwmError, match=remedy):
        Ledger(resume=tmp_path).ask(Scripted(), "grade", "Hello")
