"""Whatever can answer a prompt: a program, a coding agent or the user. A server has a file of its own."""

import os
import re
import shlex
import subprocess
import sys
from abc import ABC, abstractmethod
from copy import copy
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal

from msgspec import UNSET, Struct, UnsetType

from cwm.contract.errors import CwmError
from cwm.reports.words import inert

Ending = Literal["complete", "truncated", "empty", "refused"]

#: What a module is called, in a prompt and in an agent's folder.
MODULE_FILE = "rules.py"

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
