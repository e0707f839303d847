"""Every call to a model passes here, to be budgeted, recorded, and paid for only once."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from hashlib import sha256
from itertools import takewhile
from multiprocessing.pool import ThreadPool
from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec import UNSET, Struct, UnsetType
from msgspec.structs import replace

from cwm.contract.errors import CwmError
from cwm.contract.files import write_atomically
from cwm.storage.kinds import TRANSCRIPT
from cwm.storage.outputs import Output
from cwm.synthesis.models import Model, Reply, redact
from cwm.synthesis.prompts import EDITION, gist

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
    #: Of the prompts' wording. The first had no number.
    edition: int | UnsetType = UNSET


class Usage(Struct):
    """What a run paid for. The tokens are those that servers reported, and `uncounted` calls had none."""

    calls: int = 0
    reused: int = 0
    uncounted: int = 0
    prompt_tokens: int = 0
    reply_tokens: int = 0
    #: Sent to servers, whether they were answered, refused or retried.
    requests: int = 0


class Spent(CwmError):
    """The budget of calls is used up."""


class _Order(NamedTuple):
    model: Model
    prompt: str
    #: Where its reply is saved, and the call that was saved for it before.
    file: Path | None
    saved: Call | None


class Ledger:
    def __init__(
        self,
        budget: int | None = None,
        transcript: Path | None = None,
        resume: Path | None = None,
        parallel: int = 1,
    ) -> None:
        self.budget, self.transcript, self.resume, self.parallel = budget, transcript, resume, parallel
        self.usage, self._asked = Usage(), Counter[str]()
        #: The saved calls whose prompts were worded otherwise, by file, oldest first.
        self._older: dict[str, Call] = {}
        if resume:
            if resume.exists() and not resume.is_dir():
                raise CwmError(f"--resume takes a folder, and {resume} is a file")
            resume.mkdir(parents=True, exist_ok=True)
            files = sorted(resume.glob("?" * 32 + "-*.json"), key=lambda file: (file.stat().st_mtime, file))
            self._older = {f.name: call for f in files if (call := _read(f)).edition != EDITION}

    def ask(self, model: Model, purpose: str, prompt: str, odds_at: re.Pattern[str] | None = None) -> Reply:
        [reply] = self.ask_all(purpose, [(model, prompt)], odds_at)
        return reply

    def ask_all(
        self, purpose: str, questions: Sequence[tuple[Model, str]], odds_at: re.Pattern[str] | None = None
    ) -> Iterator[Reply]:
        """Make the calls side by side, and give their replies in order, up to the first error or the budget."""
        orders, calls, errors = list[_Order](), self.usage.calls, list[Exception]()
        for model, prompt in questions:
            order = self._order(model, purpose, redact(prompt))
            calls += model.paid and not order.saved
            if self.budget is not None and calls > self.budget:
                break
            orders.append(order)

        def fill(order: _Order) -> Call | None:
            try:
                return order.saved or (None if errors else _pay(order, purpose, odds_at))
            except Exception as error:
                errors.append(error)
                return None

        replies, requests = [], {model: model.requests for model, _ in questions}
        with ThreadPool(self.parallel) as pool:  # its threads do not hold up Ctrl-C
            for order, call in zip(orders, (pool.imap if orders[1:] else map)(fill, orders), strict=True):
                replies.append(call and self._enter(call, order.model.paid))
        self.usage.requests += sum(model.requests - before for model, before in requests.items())
        yield from filter(None, takewhile(bool, replies))
        if errors or len(orders) < len(questions):
            raise errors[0] if errors else Spent(f"the budget is spent: --max-calls is {self.budget}")

    def _order(self, model: Model, purpose: str, prompt: str) -> _Order:
        """A prompt that is put twice in a run gets two replies, and a resumed run gets them in that order."""
        self._asked[question := _hash(model, prompt)] += 1
        file = self.resume and self.resume / f"{question}-{self._asked[question]}.json"
        saved = _read(file) if file and file.exists() else self._take_older(model, purpose, prompt)
        return _Order(model, prompt, file, saved and replace(saved, reused=True))

    def _take_older(self, model: Model, purpose: str, prompt: str) -> Call | None:
        """This model's reply to the same request, from when it was worded otherwise."""
        for name, call in self._older.items():
            reworded = call.purpose == purpose and call.prompt != prompt
            asked = reworded and name.startswith(_hash(model, call.prompt))
            if asked and gist(purpose, call.prompt) == gist(purpose, prompt):
                return self._older.pop(name)
        return None

    def _enter(self, call: Call, paid: bool) -> Reply:
        usage, reply = self.usage, call.reply
        usage.reused += call.reused
        if paid and not call.reused:
            usage.calls += 1
            usage.uncounted += reply.reply_tokens is None
            usage.prompt_tokens += reply.prompt_tokens or 0
            usage.reply_tokens += reply.reply_tokens or 0
        if self.transcript:
            Output(self.transcript, TRANSCRIPT).append(msgspec.json.encode(call) + b"\n")
        return reply


def _hash(model: Model, prompt: str) -> str:
    return sha256(msgspec.json.encode([redact(model.identity), prompt])).hexdigest()[:32]


def _pay(order: _Order, purpose: str, odds_at: re.Pattern[str] | None) -> Call:
    model, prompt = order.model, order.prompt
    reply = model.reply(prompt, odds_at)
    text, file = _clean(reply.text).strip(), reply.file and _clean(reply.file)
    empty = reply.ending == "complete" and not text and not file
    reply = replace(reply, text=text, file=file, ending="empty" if empty else reply.ending)
    call = Call(model=redact(model.name), purpose=purpose, prompt=prompt, reply=reply, edition=EDITION)
    if order.file and (model.paid or text):  # a user who had no answer may have one next time
        write_atomically(order.file, msgspec.json.encode(call) + b"\n")
    return call


def _clean(text: str) -> str:
    return redact(text).replace("\r\n", "\n")


def _read(path: Path) -> Call:
    try:
        call = msgspec.json.decode(path.read_bytes(), type=Call)
    except msgspec.MsgspecError as error:
        raise CwmError(f"{path} is not a saved reply: {error}. Delete it to ask again") from None
    if call.format != FORMAT:
        raise CwmError(f"{path} has format {call.format}, and this cwm reads {FORMAT}. Upgrade cwm")
    return call
