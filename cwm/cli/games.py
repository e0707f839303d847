"""`cwm games`."""

from typing import Annotated

import typer

from cwm.cli.terminal import show


def games(
    game: Annotated[str | None, typer.Argument(help="A game, such as 'mnk(m=4,n=4,k=3)'.")] = None,
) -> None:
    """List the built-in games, or print one's rules and contract for a prompt."""
    from cwm import games
    from cwm.dialects.prompt import contract_text

    if game is not None:
        found = games.find(game)
        show(
            f"# The rules of {found.spec}\n\n{found.text()}\n\n# The contract\n\n{contract_text(found.hidden)}"
        )
        return
    for found in map(games.find, games.names()):
        parameters = ",".join(f"{parameter.name}={parameter.default}" for parameter in found.parameters())
        show(f"{found.name + f'({parameters})' * bool(parameters):<29} {found.summary}")
