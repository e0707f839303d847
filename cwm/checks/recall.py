"""What each player has seen and done, in a form that says only whether two histories look alike to them."""

from typing import NamedTuple

from cwm.contract.rules import Action, Rules, State
from cwm.contract.streams import stream
from cwm.contract.values import frozen


class Memory(NamedTuple):
    digest: int = 0
    latest: str | None = None


Memories = tuple[Memory, ...]


def blank(rules: Rules) -> Memories:
    return (Memory(),) * len(rules.players)


def look(rules: Rules, memories: Memories, state: State) -> Memories:
    """Add each player's observation of a state in which a player is to move.

    One that has not changed adds nothing, or a player could count the moves that they cannot see.
    """
    sights = (repr(frozen(rules.observation(state, player))) for player in rules.players)
    return tuple(
        memory if seen == memory.latest else Memory(stream(memory.digest, "sees", seen), seen)
        for memory, seen in zip(memories, sights, strict=True)
    )


def act(memories: Memories, seat: int, action: Action) -> Memories:
    """Add an action to the memory of the player who takes it. Chance, at a seat below 0, has none."""
    return tuple(
        Memory(stream(memory.digest, "plays", action), memory.latest) if index == seat else memory
        for index, memory in enumerate(memories)
    )
