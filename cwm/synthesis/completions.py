"""Reading a chat completion, in the shapes that servers give it."""

import math
import re
from itertools import accumulate
from typing import TYPE_CHECKING, Any

from cwm.synthesis.models import Reply
from cwm.synthesis.replies import spoken

if TYPE_CHECKING:
    from openai.types.chat import ChatCompletion, ChatCompletionTokenLogprob


def error_in(completion: Any) -> str | None:
    """The message of an error that came with status 200, in the body or in its first choice."""
    for part in (completion, *(completion.choices or ())[:1]):
        error = getattr(part, "error", None)
        if error or getattr(part, "finish_reason", None) == "error":
            message = error.get("message", error) if isinstance(error, dict) else error
            return str(message or "it does not say why")
    return None


def reply_in(completion: "ChatCompletion", odds_at: re.Pattern[str] | None) -> Reply:
    choice, usage = completion.choices[0], completion.usage
    reason = choice.finish_reason or ""
    filtered, cut = reason.startswith(("content_filter", "refusal")), reason == "length"
    content: Any = None
    refusal = None
    if choice.message or not (filtered or cut):  # a choice that was stopped may have no message at all
        content, refusal = choice.message.content, choice.message.refusal
    if isinstance(content, list):
        content = "".join(part["text"] for part in content if part.get("type", "text") == "text")
    text, tokens = str(content or refusal or ""), (choice.logprobs and choice.logprobs.content) or []
    return Reply(
        text,
        "refused" if filtered or refusal else "truncated" if cut else "complete",
        usage.prompt_tokens if usage else None,
        usage.completion_tokens if usage else None,
        odds_at and _odds(_token_at(odds_at, spoken(text), tokens)),
    )


def _token_at(
    place: re.Pattern[str], text: str, tokens: list["ChatCompletionTokenLogprob"]
) -> "ChatCompletionTokenLogprob | None":
    """The token that spells group 1 of a pattern's last match in a reply, if the tokens show which it is.

    They need not add up to the reply. They can include reasoning before it and a closing token after it, and spell
    spaces and rarer characters in their own way. So the two are lined up by letters and digits, from the end.
    """
    if not (matches := list(place.finditer(text))):
        return None
    match, spellings = matches[-1], [_plain(token.token) for token in tokens]
    if (start := "".join(spellings).rfind(_plain(text[match.start() :]))) < 0:
        return None
    end = start + len(_plain(text[match.start() : match.end(1)]))
    placed = zip(tokens, spellings, accumulate(map(len, spellings)), strict=True)
    return next((token for token, spelling, at in placed if (spelling, at) == (_plain(match[1]), end)), None)


def _plain(text: str) -> str:
    return re.sub(r"<0x\w\w>|[^A-Za-z0-9]", "", text)


def _odds(token: "ChatCompletionTokenLogprob | None") -> list[tuple[str, float]] | None:
    if token is None:
        return None
    others = token.top_logprobs or ()
    if any(other.logprob is None and other.token == token.token for other in others):
        return None  # the rest would outvote the very token that was written
    return [(other.token, math.exp(other.logprob)) for other in others if other.logprob is not None] or None
