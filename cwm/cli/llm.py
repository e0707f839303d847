"""What the commands that call a language model share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from cwm.cli.options import flag, number, output
from cwm.contract.errors import CwmError
from cwm.reports.words import count
from cwm.storage import kinds
from cwm.storage.outputs import Output

if TYPE_CHECKING:
    from cwm.synthesis.ledger import Ledger, Usage
    from cwm.synthesis.models import Model


ModelName = Annotated[str | None, flag("A model of an OpenAI-compatible server.", "NAME", "--model")]
BaseUrl = Annotated[str | None, flag("That server. Default: OpenAI. The key is OPENAI_API_KEY.", "URL")]
Command = Annotated[str | None, flag("Or a program: prompt on standard input, reply on output.", "CMD")]
Temperature = Annotated[float | None, flag("Default: the server's.", "T")]
MaxTokens = Annotated[int | None, number("The longest reply. Default: the server's.")]
Timeout = Annotated[int, number("The seconds that a reply may take, with all its tries.")]
Parallel = Annotated[int, number("The most calls that are made side by side.")]
MaxCalls = Annotated[int | None, number("The most calls to pay for. Reused replies are free.", least=0)]
Transcript = Annotated[
    Output | None, output(kinds.TRANSCRIPT, "Append every prompt and reply here, as JSON Lines.")
]
Resume = Annotated[Path | None, flag("Save replies here, and reuse those that are here.", "DIR")]
Rules = Annotated[Path | None, flag("The rules as text. Default: a built-in game's own.", "FILE")]
Dialect = Annotated[
    Literal["board", "string"] | None, flag("Default: board, unless the game needs string.", "board|string")
]
Examples = Annotated[int, number("Sample games in a prompt.", least=0)]
Repeats = Annotated[int, number("How often the judge grades each clause.")]
RegenerateUnder = Annotated[
    float, typer.Option(help="A clause that scores lower means regenerate.", metavar="X")
]
ReviewUpTo = Annotated[float, typer.Option(help="One that scores up to this means review.", metavar="X")]


def connect(flags: dict[str, Any], model: str | None, command: str | None) -> "Model":
    from cwm.synthesis.models import Program
    from cwm.synthesis.server import Server

    if command is not None and model is None:
        return Program(command, flags["timeout"])
    if not model or command is not None:
        raise CwmError("name one model: give either --model NAME or --llm-command CMD")
    sampling = {"temperature": flags["temperature"], "max_completion_tokens": flags["max_tokens"]}
    return Server(model, flags["base_url"], flags["timeout"], **sampling)


def open_ledger(flags: dict[str, Any], transcript: Output | None) -> "Ledger":
    from cwm.synthesis.ledger import Ledger

    resume = flags["resume"] and Path(flags["resume"])
    return Ledger(
        flags["max_calls"], transcript.path if transcript else None, resume, flags.get("parallel", 1)
    )


def read_rules(file: Path | None, game: str | None, dialect: str | None = None) -> str:
    from cwm import games
    from cwm.dialects.common.locate import locate
    from cwm.dialects.common.prompt import without_contract

    if file is None:
        if game is None or locate(game).text is not None or ":" in game:
            raise CwmError("give the rules as text, with --rules FILE. Only a built-in --game brings its own")
        return games.find(game).text(states=dialect != "string")
    try:
        text = without_contract(file.read_text(encoding="utf-8-sig")).strip()
    except OSError as error:
        raise CwmError(f"cannot read {file}: {error.strerror}") from None
    except UnicodeError:
        raise CwmError(f"{file} is not UTF-8 text. Save it as UTF-8") from None
    if not text:
        raise CwmError(f"{file} is empty. Write the rules in it")
    return text


def rules_or_name(game: str, dialect: str | None, examples: int) -> str:
    """A built-in game's own text. A library's game is only named."""
    from cwm.dialects.common.locate import locate
    from cwm.synthesis.prompts import unwritten

    if ":" in game and locate(game).text is None:
        return unwritten(game, sampled=bool(examples))
    return read_rules(None, game, dialect)


def usage_line(usage: "Usage") -> str:
    parts = [count(usage.calls, "call") + f" paid for and {usage.reused:,} reused" * bool(usage.reused)]
    if usage.requests > usage.calls:
        parts.append(count(usage.requests, "request"))
    if usage.uncounted < usage.calls:
        parts.append(f"{usage.prompt_tokens:,} tokens in and {usage.reply_tokens:,} out")
    if usage.uncounted:
        parts.append(f"{usage.uncounted:,} without a token count")
    return ", ".join(parts) + "."
