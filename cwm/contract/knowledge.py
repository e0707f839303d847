"""What a player knows: all that they have done, and all that they have seen whenever a player was to move.

The knowledge check, coverage and the OpenSpiel export share this one meaning.
"""

from typing import NamedTuple

from cwm.contract.rules import CHANCE, Action, Rules, State
from cwm.contract.streams import stream
from cwm.contract.values import frozen


class Memory(NamedTuple):
    """Two histories look alike to a player if their stories are equal."""

    #: A line for each thing seen or done; or, if `hashed`, only a hash of those lines.
    story: str = ""
    #: What was seen last.
    latest: str = ""
    hashed: bool = False

    def seeing(self, sight: str) -> "Memory":
        """A sight that has not changed adds nothing, or a player could count the moves that they cannot see."""
        return self if sight == self.latest else self._adding(sight, sight)

    def playing(self, player: int, action: Action) -> "Memory":
        return self._adding(f"{player} plays {action!r}", self.latest)

    def _adding(self, line: str, latest: str) -> "Memory":
        story = f"{self.story}\n{line}" if self.story else line
        return Memory(str(stream(story)) if self.hashed else story, latest, self.hashed)


#: By seat.
Memories = tuple[Memory, ...]


class Knowledge(NamedTuple):
    """Hashed memories of two sorts: of what was seen at every player's turn, and only at one's own."""

    always: Memories
    on_turn: Memories

    @classmethod
    def blank(cls, rules: Rules) -> "Knowledge":
        return cls(*[(Memory(hashed=True),) * len(rules.players)] * 2)

    def looking(self, rules: Rules, state: State, mover: int) -> "Knowledge":
        """With what the players see of a state in which a player is to move."""
        sights, seat = [sight(rules, state, player) for player in rules.players], rules.players.index(mover)
        on_turn = (*self.on_turn[:seat], self.on_turn[seat].seeing(sights[seat]), *self.on_turn[seat + 1 :])
        return Knowledge(tuple(map(Memory.seeing, self.always, sights)), on_turn)

    def after(self, rules: Rules, mover: int, action: Action) -> "Knowledge":
        return Knowledge(*(_after_move(rules, memories, mover, action) for memories in self))


def sight(rules: Rules, state: State, player: int) -> str:
    """What a player sees now: their observation, or the state where the rules have none."""
    seen = frozen(rules.observation(state, player)) if rules.observes or rules.hidden else rules.key(state)
    return f"{player} sees {seen!r}"


def view(rules: Rules, state: State, player: int) -> str:
    """What a planner goes by: the player's sight, or the state where nothing is hidden."""
    return sight(rules, state, player) if rules.hidden else f"{player} sees {rules.key(state)!r}"


def first_memories(rules: Rules, deal: State) -> Memories:
    """What the players know at the start."""
    return _looking(rules, (Memory(),) * len(rules.players), deal)


def remember(rules: Rules, memories: Memories, mover: int, action: Action, state: State) -> Memories:
    """What the players know once the mover's action has led to this state."""
    return _looking(rules, _after_move(rules, memories, mover, action), state)


def _after_move(rules: Rules, memories: Memories, mover: int, action: Action) -> Memories:
    players = zip(rules.players, memories, strict=True)
    return tuple(memory.playing(mover, action) if player == mover else memory for player, memory in players)


def _looking(rules: Rules, memories: Memories, state: State) -> Memories:
    if rules.is_terminal(state) or rules.current_player(state) == CHANCE:
        return memories
    players = zip(rules.players, memories, strict=True)
    return tuple(memory.seeing(view(rules, state, player)) for player, memory in players)
