"""The wire format, against a real llama-server on loopback. `.ci/llama` prints what switches it on.

The model is far too small to write a working module, so this shows the protocol and the failure path.
"""

import json
import os
import re
import subprocess
import time
from pathlib import Path

import pytest

from cwm import CwmError
from cwm.synthesis.server import Server

pytestmark = pytest.mark.skipif("CWM_LLAMA_SERVER" not in os.environ, reason="opt-in: see .ci/llama")

KEY = "sk-llama-5d1e08c3"


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    log = tmp_path_factory.mktemp("llama") / "server.log"
    command = [os.environ["CWM_LLAMA_SERVER"], "--model", os.environ["CWM_LLAMA_MODEL"], "--api-key", KEY]
    command += [
        "--host",
        "127.0.0.1",
        "--port",
        "0",
        "--threads",
        "1",
        "--parallel",
        "1",
        "--ctx-size",
        "1024",
    ]
    with log.open("wb") as output, subprocess.Popen(command, stdout=output, stderr=output) as server:
        try:
            deadline = time.monotonic() + 120
            while not (
                ready := re.search(r"listening on (http://127\.0\.0\.1:\d+)", log.read_text("latin-1"))
            ):
                assert server.poll() is None and time.monotonic() < deadline, log.read_text("latin-1")
                time.sleep(0.1)
            yield f"{ready[1]}/v1"
        finally:
            server.kill()


@pytest.fixture(autouse=True)
def key(monkeypatch, no_provider):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)


def test_a_reply_comes_with_counts_and_twenty_probabilities(url):
    server = Server("smol", url, 120, temperature=0, max_completion_tokens=12)
    reply = server.reply("What is the capital of France?", re.compile("(Paris)"))
    assert (reply.ending, len(reply.odds), reply.odds[0][0].strip()) == ("complete", 20, "Paris")
    assert 0.5 < sum(chance for _, chance in reply.odds) < 1.001
    assert reply.prompt_tokens > reply.reply_tokens > 0


def test_a_wrong_key_and_a_prompt_past_the_context_are_explained(url, monkeypatch):
    with pytest.raises(CwmError, match="context size"):
        Server("smol", url, 120).reply("word " * 2000)
    monkeypatch.setenv("OPENAI_API_KEY", "sk-another-1234")
    with pytest.raises(CwmError, match="refuses the key"):
        Server("smol", url, 120).reply("Hello")


def test_a_synthesis_fails_cleanly_and_resumes_for_free(url, cli):
    command = [
        "synth",
        "--game",
        "mnk(1,3,2)",
        "--no-rules",
        "--examples",
        0,
        "--out",
        "rules.py",
        "--rounds",
        1,
    ]
    command += [
        "--model",
        "smol",
        "--base-url",
        url,
        "--max-tokens",
        6,
        "--temperature",
        0,
        "--resume",
        "paid",
    ]
    first, second = cli(*command), cli(*command)
    assert (first.status, second.status, Path("rules.py").exists()) == (1, 1, False)
    assert "tokens in and 6 out" in first.out and "0 calls paid for and 1 reused" in second.out
    transcript = Path("rules.transcript.jsonl").read_text()
    assert [json.loads(line)["reply"]["ending"] for line in transcript.splitlines()] == ["truncated"] * 2
    assert KEY not in transcript
