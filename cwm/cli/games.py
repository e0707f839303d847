"""`cwm games`."""

from pathlib import Path
from typing import Annotated

import typer

from cwm.cli import llm, options
from cwm.cli.options import number
from cwm.cli.terminal import show
from cwm.contract.streams import stream
from cwm.dialects.common.prompt import Contract, Dialect, handout


def games(
    game: Annotated[str | None, typer.Argument(help=options.GAME_HELP)] = None,
    dialect: llm.Dialect = None,
    examples: Annotated[
        int | None, number("Sample games. Default: 3, or none for a built-in game's boards.", least=0)
    ] = None,
    seed: options.Seed = 0,
) -> None:
    """List the built-in games, or print a game's rules and contract for a prompt."""
    from cwm import games

    if game is not None:
        show(_handout(game, dialect, examples, seed))
        return
    for found in map(games.find, games.names()):
        parameters = ",".join(f"{parameter.name}={parameter.default}" for parameter in found.parameters())
        show(f"{found.name + f'({parameters})' * bool(parameters):<29} {found.summary}")


def _handout(game: str, dialect: Dialect | None, examples: int | None, seed: int) -> str:
    from cwm import games

    if game.partition("(")[0].strip() in games.names() and dialect != "string" and not examples:
        found = games.find(game)  # its text says all, so no worker is needed
        return handout(found.spec, found.text(), Contract(hidden=found.hidden, boards=True), [])

    from cwm.synthesis.referee import Referee

    referee = Referee(game, seed, 1, dialect)
    seeds = [stream(seed, "example", number) for number in range(3 if examples is None else examples)]
    rules = (
        "They are not written out." if Path(game).is_file() else llm.rules_or_name(game, dialect, len(seeds))
    )
    return handout(game, rules, referee.contract, referee.random_games(seeds))
