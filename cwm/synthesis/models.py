"""Whatever can answer a prompt: a server, a program, a coding agent or the user."""

import math
import os
import re
import shlex
import subprocess
import sys
from abc import ABC, abstractmethod
from copy import copy
from itertools import accumulate
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Lock
from typing import TYPE_CHECKING, Any, Literal

from msgspec import UNSET, Struct, UnsetType

from cwm.contract.errors import CwmError
from cwm.reports.words import inert

if TYPE_CHECKING:
    from openai.types.chat.chat_completion import ChatCompletion, Choice

Ending = Literal["complete", "truncated", "empty", "refused"]

#: What a module is called, in a prompt and in an agent's folder.
MODULE_FILE = "rules.py"
#: The client waits from half a second up to 8 s between tries, so these take 65 to 88 s.
_PATIENT_RETRIES = 14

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
    #: From a coding agent, what it left in the module's file.
    file: str | UnsetType = UNSET


class Model(ABC):
    #: What it is called in a transcript.
    name: str
    #: All that decides its replies, besides the prompt. It may hold a key, so only its hash is stored.
    identity: str
    #: Whether its calls count against the budget.
    paid = True
    #: The HTTP requests made so far, retries included.
    requests = 0

    def holding(self, code: str | None) -> "Model":
        """This model, about to repair a module. Most find it in the prompt."""
        return self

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
        http = openai.DefaultHttpxClient(event_hooks={"request": [self._count]})
        self._client = openai.OpenAI(
            base_url=base_url, api_key=key or "none", timeout=seconds, http_client=http
        )
        self._options: dict[str, Any] = {key: value for key, value in sampling.items() if value is not None}
        self.name, self.identity = name, f"{name} {sorted(self._options.items())}"
        # Local servers ignore the newer name in silence, and those that need it refuse the older one aloud.
        self._limit, self._limit_name = self._options.pop("max_completion_tokens", None), "max_tokens"
        self._gives_odds, self._lock = True, Lock()

    def _count(self, request: object) -> None:
        with self._lock:
            self.requests += 1

    def reply(self, prompt: str, odds_at: re.Pattern[str] | None = None) -> Reply:
        import openai

        options = self._options | ({self._limit_name: self._limit} if self._limit else {})
        if odds_at and self._gives_odds:
            options |= {"logprobs": True, "top_logprobs": 20}
        try:
            completion = self._complete(messages=[{"role": "user", "content": prompt}], **options)
            if (complaint := _error_in(completion)) is None:
                return _reply_in(completion, odds_at)
            problem = f"gives an error: {redact(complaint)[:500]}"
        except openai.AuthenticationError:  # its text can quote a part of the key
            problem = "refuses the key. Check OPENAI_API_KEY"
        except openai.APIStatusError as error:
            about_limit = "max_completion_tokens" in error.message or error.param == "max_tokens"
            if error.status_code == 400 and about_limit and "max_tokens" in options:
                self._limit_name = "max_completion_tokens"
                return self.reply(prompt, odds_at)
            if "logprobs" in options and error.status_code in (400, 403, 422, 501):
                self._gives_odds = False
                return self.reply(prompt)
            problem = f"gives an error at request {self.requests:,}: {redact(error.message)[:500]}"
        except openai.APITimeoutError:
            problem = "does not answer in time. Raise --timeout"
        except openai.APIConnectionError:
            problem = "cannot be reached. Check --base-url, and that it is running"
        except (AttributeError, LookupError, TypeError, ValueError):
            problem = "gives something that is no chat completion. Does --base-url end in /v1?"
        raise CwmError(f"the server of {self.name} at {self._client.base_url.netloc.decode()} {problem}")

    def _complete(self, **request: Any) -> Any:
        """Only a server that says it is busy gets the long wait: the client would retry a timeout as often."""
        import openai

        try:
            return self._client.chat.completions.create(model=self.name, **request)
        except openai.APIStatusError as error:
            if error.status_code not in (429, 502, 503, 529) or error.code == "insufficient_quota":
                raise
        patient = self._client.with_options(max_retries=_PATIENT_RETRIES)
        return patient.chat.completions.create(model=self.name, **request)


def _error_in(completion: Any) -> str | None:
    """The message of an error that came with status 200, in the body or in its first choice."""
    for part in (completion, *(completion.choices or ())[:1]):
        error = getattr(part, "error", None)
        if error or getattr(part, "finish_reason", None) == "error":
            message = error.get("message", error) if isinstance(error, dict) else error
            return str(message or "it does not say why")
    return None


def _reply_in(completion: "ChatCompletion", odds_at: re.Pattern[str] | None) -> Reply:
    choice, usage = completion.choices[0], completion.usage
    content: Any = choice.message.content
    if isinstance(content, list):
        content = "".join(part["text"] for part in content if part.get("type", "text") == "text")
    refused = choice.message.refusal or choice.finish_reason == "content_filter"
    return Reply(
        str(content or choice.message.refusal or ""),
        "refused" if refused else "truncated" if choice.finish_reason == "length" else "complete",
        usage.prompt_tokens if usage else None,
        usage.completion_tokens if usage else None,
        odds_at and _odds(choice, odds_at),
    )


def _odds(choice: "Choice", place: re.Pattern[str]) -> list[tuple[str, float]] | None:
    tokens = (choice.logprobs and choice.logprobs.content) or []
    matches = list(place.finditer("".join(token.token for token in tokens)))
    if not matches:
        return None
    ends = accumulate(len(token.token) for token in tokens)
    token = next(token for token, end in zip(tokens, ends, strict=True) if end > matches[-1].start(1))
    others = token.top_logprobs or ()
    if any(other.logprob is None and other.token == token.token for other in others):
        return None  # the rest would outvote the very token that was written
    return [(other.token, math.exp(other.logprob)) for other in others if other.logprob is not None] or None


class Program(Model):
    """A command that reads the prompt on standard input, and writes the reply on standard output."""

    def __init__(self, command: str, seconds: float) -> None:
        try:
            self._words = shlex.split(command)
            self.name, self.identity, self._seconds = Path(self._words[0]).name, command, seconds
        except (ValueError, IndexError):
            raise CwmError("the model's command is empty, or has a quote that is not closed") from None

    def reply(self, prompt: str, odds_at: re.Pattern[str] | None = None) -> Reply:
        return Reply(self._run(prompt))

    def _run(self, prompt: str, folder: str | None = None) -> str:
        try:
            done = subprocess.run(
                self._words, input=prompt.encode(), capture_output=True, timeout=self._seconds, cwd=folder
            )
        except OSError as error:
            raise CwmError(redact(f"cannot run {self._words[0]}: {error.strerror}")) from None
        except subprocess.TimeoutExpired:
            raise CwmError(f"{self.name} gives no reply in {self._seconds:g} s. Raise --timeout") from None
        if done.returncode:
            complaint = redact(_text(done.stderr or done.stdout)).strip()[-500:] or "it does not say why"
            raise CwmError(f"{self.name} exits with status {done.returncode}: {complaint}")
        return _text(done.stdout)


def _text(output: bytes) -> str:
    return output.decode("utf-8-sig", errors="replace")


class Agent(Program):
    """A command that edits the module's file, in a scratch folder that lasts for one call."""

    def __init__(self, command: str, seconds: float) -> None:
        super().__init__(command, seconds)
        self.identity, self._code = f"agent {command}", ""
        self._words = [str(Path(word).absolute()) if _is_users_file(word) else word for word in self._words]

    def holding(self, code: str | None) -> "Agent":
        agent = copy(self)
        agent._code = code or ""
        return agent

    def reply(self, prompt: str, odds_at: re.Pattern[str] | None = None) -> Reply:
        with TemporaryDirectory(prefix="cwm-agent-", ignore_cleanup_errors=True) as folder:
            file = Path(folder, MODULE_FILE)
            file.write_bytes(self._code.encode())
            said = self._run(prompt, folder)
            return Reply(said, file=_text(file.read_bytes()) if file.is_file() else "")


def _is_users_file(word: str) -> bool:
    """Whether a word of a command names a file beside the user, which the scratch folder would hide."""
    return ("." in word or "/" in word) and Path(word) != Path(MODULE_FILE) and os.path.isfile(word)  # noqa: PTH113 (never raises)


class User(Model):
    """The person at the terminal, who answers in a line."""

    name = identity = "user"
    paid = False

    def reply(self, prompt: str, odds_at: re.Pattern[str] | None = None) -> Reply:
        print(f"\n{inert(prompt)}\n> ", end="", file=sys.stderr, flush=True)
        return Reply(sys.stdin.readline())
