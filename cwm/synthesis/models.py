"""Whatever can answer a prompt: a server, a program or the user."""

import math
import os
import re
import shlex
import subprocess
import sys
from abc import ABC, abstractmethod
from itertools import accumulate
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from msgspec import Struct

from cwm.contract.errors import CwmError
from cwm.reports.words import inert

if TYPE_CHECKING:
    from openai.types.chat.chat_completion import Choice

Ending = Literal["complete", "truncated", "empty", "refused"]

_SECRET = re.compile(r"(KEY|TOKEN|SECRET|PASSWORD)$", re.IGNORECASE)
#: What stands in for a key where a server needs none, such as EMPTY. It may well be a name in a module.
_PLACEHOLDER = re.compile(r".{0,7}|[A-Za-z]{8,15}")


def redact(text: str) -> str:
    """Valid Unicode, without the value of any key in the environment."""
    secrets = [value.strip() for name, value in os.environ.items() if _SECRET.search(name)]
    for secret in sorted(secrets, key=len, reverse=True):
        if not _PLACEHOLDER.fullmatch(secret):
            text = text.replace(secret, "[redacted]")
    return text.encode(errors="replace").decode()


class Reply(Struct, frozen=True):
    """What a model said. A count that it did not report is None."""

    text: str
    ending: Ending = "complete"
    prompt_tokens: int | None = None
    reply_tokens: int | None = None
    #: The likeliest tokens at the place that was asked about, with their probabilities.
    odds: list[tuple[str, float]] | None = None


class Model(ABC):
    #: What it is called in a transcript.
    name: str
    #: All that decides its replies, besides the prompt. It may hold a key, so only its hash is stored.
    identity: str
    #: Whether its calls count against the budget.
    paid = True

    @abstractmethod
    def reply(self, prompt: str, odds_at: re.Pattern[str] | None = None) -> Reply:
        """Answer in a fresh conversation; if possible, with the odds at group 1 of a pattern's last match."""


class Server(Model):
    """A model behind the OpenAI chat protocol."""

    def __init__(self, name: str, base_url: str | None, seconds: float, **sampling: float | None) -> None:
        try:
            import openai
        except ImportError:
            raise CwmError("a model server needs the openai client: install cwm with its llm extra") from None
        base_url = base_url or os.environ.get("OPENAI_BASE_URL") or None
        key = os.environ.get("OPENAI_API_KEY", "").strip()
        if not key and not base_url:
            raise CwmError(f"to reach {name}, set OPENAI_API_KEY, or give the --base-url of your own server")
        if base_url and not re.match(r"https?://[^/\s]+(/\S*)?$", base_url):
            raise CwmError("--base-url must be an address such as http://localhost:8080/v1")
        self._client = openai.OpenAI(base_url=base_url, api_key=key or "none", timeout=seconds)
        self._options: dict[str, Any] = {key: value for key, value in sampling.items() if value is not None}
        self._gives_odds = True
        self.name, self.identity = name, f"{name} {sorted(self._options.items())}"

    def reply(self, prompt: str, odds_at: re.Pattern[str] | None = None) -> Reply:
        import openai

        odds: dict[str, Any] = {"logprobs": True, "top_logprobs": 20} if odds_at and self._gives_odds else {}
        try:
            completion = self._client.chat.completions.create(
                model=self.name, messages=[{"role": "user", "content": prompt}], **self._options, **odds
            )
            choice, usage = completion.choices[0], completion.usage
            refused = choice.message.refusal or choice.finish_reason == "content_filter"
            return Reply(
                str(choice.message.content or choice.message.refusal or ""),
                "refused" if refused else "truncated" if choice.finish_reason == "length" else "complete",
                usage and usage.prompt_tokens,
                usage and usage.completion_tokens,
                odds_at and _odds(choice, odds_at),
            )
        except openai.AuthenticationError:  # its text can quote a part of the key
            problem = "refuses the key. Check OPENAI_API_KEY"
        except openai.APIStatusError as error:
            if odds and error.status_code in (400, 403, 422, 501):
                self._gives_odds = False
                return self.reply(prompt)
            problem = f"gives an error: {redact(error.message)[:500]}"
        except openai.APITimeoutError:
            problem = "does not answer in time. Raise --timeout"
        except openai.APIConnectionError:
            problem = "cannot be reached. Check --base-url, and that it is running"
        except (AttributeError, LookupError, TypeError, ValueError):
            problem = "gives something that is no chat completion. Does --base-url end in /v1?"
        raise CwmError(f"the server of {self.name} at {self._client.base_url.netloc.decode()} {problem}")


def _odds(choice: "Choice", place: re.Pattern[str]) -> list[tuple[str, float]] | None:
    tokens = (choice.logprobs and choice.logprobs.content) or []
    matches = list(place.finditer("".join(token.token for token in tokens)))
    if not matches:
        return None
    ends = accumulate(len(token.token) for token in tokens)
    token = next(token for token, end in zip(tokens, ends, strict=True) if end > matches[-1].start(1))
    return [(other.token, math.exp(other.logprob)) for other in token.top_logprobs or ()] or None


class Program(Model):
    """A command that reads the prompt on standard input, and writes the reply on standard output."""

    def __init__(self, command: str, seconds: float) -> None:
        try:
            self._words = shlex.split(command)
            self.name, self.identity, self._seconds = Path(self._words[0]).name, command, seconds
        except (ValueError, IndexError):
            raise CwmError("the model's command is empty, or has a quote that is not closed") from None

    def reply(self, prompt: str, odds_at: re.Pattern[str] | None = None) -> Reply:
        try:
            done = subprocess.run(
                self._words, input=prompt.encode(), capture_output=True, timeout=self._seconds
            )
        except OSError as error:
            raise CwmError(redact(f"cannot run {self._words[0]}: {error.strerror}")) from None
        except subprocess.TimeoutExpired:
            raise CwmError(f"{self.name} gives no reply in {self._seconds:g} s. Raise --timeout") from None
        if done.returncode:
            complaint = redact(done.stderr.decode(errors="replace")).strip()[-500:] or "it does not say why"
            raise CwmError(f"{self.name} exits with status {done.returncode}: {complaint}")
        return Reply(done.stdout.decode("utf-8-sig", errors="replace"))


class User(Model):
    """The person at the terminal, who answers in a line."""

    name = identity = "user"
    paid = False

    def reply(self, prompt: str, odds_at: re.Pattern[str] | None = None) -> Reply:
        print(f"\n{inert(prompt)}\n> ", end="", file=sys.stderr, flush=True)
        return Reply(sys.stdin.readline())
