"""Every call to a model passes here, to be budgeted, recorded, and paid for only once."""

import re
from collections import Counter
from hashlib import sha256
from pathlib import Path

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from cwm.contract.errors import CwmError
from cwm.contract.files import write_atomically
from cwm.synthesis.models import Model, Reply, redact

#: Of transcripts, saved replies, and the results of the three commands.
FORMAT = 1


class Call(Struct, kw_only=True):
    """A line of a transcript, and a file of a resume folder."""

    format: int = FORMAT
    model: str
    purpose: str
    prompt: str
    reply: Reply
    reused: bool = False


class Usage(Struct):
    """What a run paid for. The tokens are those that servers reported, and `uncounted` calls had none."""

    calls: int = 0
    reused: int = 0
    uncounted: int = 0
    prompt_tokens: int = 0
    reply_tokens: int = 0


class Spent(CwmError):
    """The budget of calls is used up."""


class Ledger:
    def __init__(
        self, budget: int | None = None, transcript: Path | None = None, resume: Path | None = None
    ) -> None:
        self.budget, self.transcript, self.resume = budget, transcript, resume
        self.usage, self._asked = Usage(), Counter[str]()
        if resume:
            if resume.exists() and not resume.is_dir():
                raise CwmError(f"--resume takes a folder, and {resume} is a file")
            resume.mkdir(parents=True, exist_ok=True)

    def ask(self, model: Model, purpose: str, prompt: str, odds_at: re.Pattern[str] | None = None) -> Reply:
        """A prompt that is put twice in a run gets two replies, and a resumed run gets them in that order."""
        prompt = redact(prompt)
        question = sha256(msgspec.json.encode([redact(model.identity), prompt])).hexdigest()[:32]
        self._asked[question] += 1
        saved = self.resume and self.resume / f"{question}-{self._asked[question]}.json"
        if saved and saved.exists():
            call = replace(_read(saved), reused=True)
            self.usage.reused += 1
        else:
            reply = self._pay(model, prompt, odds_at)
            call = Call(model=redact(model.name), purpose=purpose, prompt=prompt, reply=reply)
            if saved and (model.paid or reply.text):  # a user who had no answer may have one next time
                write_atomically(saved, msgspec.json.encode(call) + b"\n")
        if self.transcript:
            with self.transcript.open("ab") as file:
                file.write(msgspec.json.encode(call) + b"\n")
        return call.reply

    def _pay(self, model: Model, prompt: str, odds_at: re.Pattern[str] | None) -> Reply:
        usage = self.usage
        if model.paid and self.budget is not None and usage.calls >= self.budget:
            raise Spent(f"the budget is spent: --max-calls is {self.budget}")
        reply = model.reply(prompt, odds_at)
        usage.calls += model.paid
        usage.uncounted += model.paid and reply.reply_tokens is None
        usage.prompt_tokens += reply.prompt_tokens or 0
        usage.reply_tokens += reply.reply_tokens or 0
        text = redact(reply.text).replace("\r\n", "\n").strip()
        return replace(
            reply, text=text, ending=reply.ending if text or reply.ending != "complete" else "empty"
        )


def _read(path: Path) -> Call:
    try:
        call = msgspec.json.decode(path.read_bytes(), type=Call)
    except msgspec.MsgspecError as error:
        raise CwmError(f"{path} is not a saved reply: {error}. Delete it to ask again") from None
    if call.format != FORMAT:
        raise CwmError(f"{path} has format {call.format}, and this cwm reads {FORMAT}. Upgrade cwm")
    return call
