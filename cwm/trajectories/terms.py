"""A recorded game, put into the terms of the module that is held against it."""

from typing import Any

import msgspec
from msgspec.structs import replace

from cwm.contract.errors import SetupError
from cwm.contract.facts import facts_of
from cwm.contract.rules import Action, Rules
from cwm.dialects.folding import Folded, Folding
from cwm.storage.records import Line, Recorded


class Terms:
    """The keys of a module's states, its names for actions, and its scale of payoffs."""

    def __init__(
        self, module: Rules, folding: Folding | None, scale: tuple[float, float], *, states: bool
    ) -> None:
        """Without `states`, the module takes up no recorded state. `scale` turns its payoffs into recorded ones."""
        self._folding, (self._factor, self._offset) = folding, scale
        self._first = module.initial_state() if states and module.has_board else {}
        played = (state for sample in facts_of(module).samples for state in sample.states)
        self._keys = {key for state in (self._first, *played) for key in state} if self._first else set()
        flat = self._first and all(type(cell) is int for cell in self._first["board"])
        self._types = {"board": list[int] if flat else list[Any], "current_player": int}

    def state(self, recorded: Any, *, over: bool = False) -> dict[str, Any] | None:
        """A recorded state without the keys that the module never has; None if it is in another layout."""
        if not (self._first and isinstance(recorded, dict) and recorded.keys() >= self._first.keys()):
            return None
        types = self._types | {"current_player": int | None} if over else self._types
        try:
            return {
                key: msgspec.convert(value, types.get(key, Any), strict=False)
                for key, value in recorded.items()
                if key in self._keys
            }
        except msgspec.ValidationError:
            return None

    def game(self, recorded: Recorded) -> Recorded:
        """It has states only if the module can take them up."""
        lines = [(number, self._line(line)) for number, line in recorded.steps]
        for number, line in lines:
            if lines[0][1].state is None:
                line.state = line.next_state = None
            elif line.next_state is None:
                raise SetupError(
                    f"line {number} of the recorded games: `next_state` has another form than `state`"
                )
        return Recorded(lines)

    def _line(self, line: Line) -> Line:
        assert line.action is not None
        offset = self._offset if line.terminal else 0
        return replace(
            line,
            state=self.state(line.state),
            next_state=self.state(line.next_state, over=bool(line.terminal)),
            action=self._names([line.action])[0],
            legal_actions=line.legal_actions and self._names(line.legal_actions),
            returns=line.returns and [(paid - offset) / self._factor for paid in line.returns],
        )

    def _names(self, actions: list[Action]) -> list[Action]:
        return Folded(self._folding)(None, actions) if self._folding else actions
