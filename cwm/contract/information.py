"""Names for what a player knows. Coverage and the OpenSpiel export share them, so their sets match."""

from cwm.contract.rules import Action, Rules, State
from cwm.contract.values import frozen

#: By seat, all that a player has seen and done, a line for each.
Memories = tuple[str, ...]


def view(rules: Rules, state: State, player: int) -> str:
    """What a player sees now: the observation, or the state where nothing is hidden."""
    seen = frozen(rules.observation(state, player)) if rules.hidden else rules.key(state)
    return f"{player} sees {seen!r}"


def first_memories(rules: Rules, deal: State) -> Memories:
    """What the players know at the start."""
    over = rules.is_terminal(deal)
    return tuple(f"{player} sees the end" if over else view(rules, deal, player) for player in rules.players)


def remember(rules: Rules, memories: Memories, mover: int, action: Action, state: State) -> Memories:
    """What the players know once the mover's action has led to this state."""
    return tuple(
        f"{past}\n{player} plays {action!r}\n{now}" if player == mover else f"{past}\n{now}"
        for player, past, now in zip(rules.players, memories, first_memories(rules, state), strict=True)
    )
