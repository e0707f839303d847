"""A model behind the OpenAI chat protocol."""

import asyncio
import os
import random
import re
import time
from contextlib import suppress
from email.utils import mktime_tz, parsedate_tz
from threading import Lock
from typing import TYPE_CHECKING, Any

from cwm.contract.errors import CwmError
from cwm.synthesis.completions import error_in, reply_in
from cwm.synthesis.models import Model, Reply, redact

if TYPE_CHECKING:
    from openai import APIError, AsyncOpenAI

#: The statuses of a server that is waited for until the time is up.
_BUSY = (429, 502, 503, 529)
#: How often any other failure that may pass is tried again.
_RETRIES = 2
_FIRST_PAUSE, _LONGEST_PAUSE = 0.5, 30


class _Unanswered(Exception):
    """What the server does in place of replying."""


class Server(Model):
    def __init__(self, name: str, base_url: str | None, seconds: float, **sampling: float | None) -> None:
        """`seconds` is for a whole reply, with all its tries and the pauses between them."""
        try:
            import openai  # noqa: F401
        except ImportError:
            raise CwmError("a model server needs the openai client: install cwm with its llm extra") from None
        self._url = base_url or os.environ.get("OPENAI_BASE_URL") or None
        self._key, self._seconds = os.environ.get("OPENAI_API_KEY", "").strip(), seconds
        if not self._key and not self._url:
            raise CwmError(f"to reach {name}, set OPENAI_API_KEY, or give the --base-url of your own server")
        if self._url and not re.match(r"https?://[^/\s]+(/\S*)?$", self._url):
            raise CwmError("--base-url must be an address such as http://localhost:8080/v1")
        self._options: dict[str, Any] = {key: value for key, value in sampling.items() if value is not None}
        self.name, self.identity = name, f"{name} {sorted(self._options.items())}"
        # Local servers ignore the newer name in silence, and those that need it refuse the older one aloud.
        self._limit, self._limit_name = self._options.pop("max_completion_tokens", None), "max_tokens"
        self._gives_odds, self._lock = True, Lock()

    def reply(self, prompt: str, odds_at: re.Pattern[str] | None = None) -> Reply:
        return asyncio.run(self._reply_in_time(prompt, odds_at))

    async def _reply_in_time(self, prompt: str, odds_at: re.Pattern[str] | None) -> Reply:
        """The client's own timeout would start afresh with each try, and with each byte that trickles in."""
        import openai

        client = openai.AsyncOpenAI(
            base_url=self._url, api_key=self._key or "none", timeout=None, max_retries=0
        )
        try:
            async with client, asyncio.timeout(self._seconds):
                return await self._negotiate(client, prompt, odds_at, time.monotonic() + self._seconds)
        except _Unanswered as error:
            problem = str(error)
        except TimeoutError:
            problem = f"gives no reply in {self._seconds:g} s. Raise --timeout"
        except openai.AuthenticationError:  # its text can quote a part of the key
            problem = "refuses the key. Check OPENAI_API_KEY"
        except openai.APIStatusError as error:
            problem = f"gives an error at request {self.requests:,}: {_quoted(error.message)}"
        except openai.APIConnectionError:
            problem = "cannot be reached. Check --base-url, and that it is running"
        except (AttributeError, LookupError, TypeError, ValueError):
            problem = "gives something that is no chat completion. Does --base-url end in /v1?"
        raise CwmError(f"the server of {self.name} at {client.base_url.netloc.decode()} {problem}")

    async def _negotiate(
        self, client: "AsyncOpenAI", prompt: str, odds_at: re.Pattern[str] | None, deadline: float
    ) -> Reply:
        """Ask, and ask again without an option that the server turns down."""
        import openai

        options = self._options | ({self._limit_name: self._limit} if self._limit else {})
        if odds_at and self._gives_odds:
            options |= {"logprobs": True, "top_logprobs": 20}
        try:
            completion = await self._persist(
                client, deadline, messages=[{"role": "user", "content": prompt}], **options
            )
        except openai.APIStatusError as error:
            about_limit = "max_completion_tokens" in error.message or error.param == "max_tokens"
            if error.status_code == 400 and about_limit and "max_tokens" in options:
                self._limit_name = "max_completion_tokens"
            elif "logprobs" in options and error.status_code in (400, 403, 422, 501):
                self._gives_odds = False
            else:
                raise
            return await self._negotiate(client, prompt, odds_at, deadline)
        if complaint := error_in(completion):
            raise _Unanswered(f"gives an error: {_quoted(complaint)}")
        return reply_in(completion, odds_at)

    async def _persist(self, client: "AsyncOpenAI", deadline: float, **request: Any) -> Any:
        """Send a request until it is answered, with ever longer pauses, and none shorter than the server asks."""
        import openai

        tries, backoff = 0, _FIRST_PAUSE
        while True:
            with self._lock:
                self.requests += 1
            try:
                return await client.chat.completions.create(model=self.name, **request)
            except (openai.APIStatusError, openai.APIConnectionError) as error:
                if not _is_worth_repeating(error, tries := tries + 1):
                    raise
                pause = max(_asked_pause(error), backoff * random.uniform(0.75, 1))
                if time.monotonic() + pause >= deadline:
                    if not _is_busy(error):
                        raise
                    raise _Unanswered(
                        f"is busy, and a pause of {pause:,.0f} s would pass the time limit. "
                        f"Raise --timeout, or lower --parallel. It says: {_quoted(error.message)}"
                    ) from None
            await asyncio.sleep(pause)
            backoff = min(2 * backoff, _LONGEST_PAUSE)


def _quoted(message: str) -> str:
    return redact(message)[:500]


def _is_busy(error: "APIError") -> bool:
    return getattr(error, "status_code", None) in _BUSY and error.code != "insufficient_quota"


def _is_worth_repeating(error: "APIError", tries: int) -> bool:
    status = getattr(error, "status_code", None)  # None for a connection that failed
    return _is_busy(error) or (tries <= _RETRIES and status in (None, 408, 409, 500, 504, *range(520, 529)))


def _asked_pause(error: "APIError") -> float:
    """The seconds in Retry-After, which is a number or a date, or in OpenAI's finer retry-after-ms."""
    headers = error.response.headers if hasattr(error, "response") else {}
    for name, unit in (("retry-after-ms", 0.001), ("retry-after", 1)):
        if re.fullmatch(r"\d+(\.\d+)?", headers.get(name, "")):
            return float(headers[name]) * unit
    with suppress(ValueError, OverflowError):
        if date := parsedate_tz(headers.get("retry-after")):
            return mktime_tz(date) - time.time()
    return 0
