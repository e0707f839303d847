"""A module's `infer_states`, judged in its own layout."""

from collections.abc import Hashable
from typing import NamedTuple

from cwm.compare.authority import Position
from cwm.compare.playable import require_playable
from cwm.contract.cursor import Cursor
from cwm.contract.errors import Fault
from cwm.contract.rules import Rules, State
from cwm.contract.trail import Route
from cwm.contract.values import brief, frozen, plain
from cwm.pairing.pair import Pair


class Member(NamedTuple):
    """One of the histories that a player cannot tell apart, with the probability of its chance moves."""

    position: Position
    odds: float


class _Guesses(NamedTuple):
    """The states still in play that one side infers from an observation, by key, and where it was first asked."""

    states: dict[Hashable, State]
    route: Route


class Inferred:
    """Checks `infer_states`: it gives the true state, and only states that fit and can arise.

    Where the game's own inference departs from that, it is the standard.
    """

    def __init__(self, pair: Pair) -> None:
        self._pair = pair
        self._guesses: dict[tuple[Rules, int, Hashable], _Guesses] = {}
        self._beside: list[tuple[_Guesses, _Guesses | None]] = []
        self._reached: set[tuple[Rules, Hashable]] = set()

    def check(self, position: Position) -> None:
        """Raises Fault."""
        module, game = self._pair.module, self._pair.game
        if module.inference != "states":
            return
        key, true_key = module.key(position.mine.state), game.key(position.truth.state)
        self._reached |= {(module, key), (game, true_key)}
        for player, true_player in zip(module.players, game.players, strict=True):
            mine = self._ask(position.mine, player)
            true = self._ask(position.truth, true_player) if game.inference == "states" else None
            if mine.route == position.route:
                self._beside.append((mine, true))
            if (has := key in mine.states) != (true is None or true_key in true.states):
                how = "has, unlike the game's, the true state" if has else "omits the true state"
                message = f"{how} for player {player}: {brief(plain(position.mine.state))}"
                reason = "has truth" if has else None
                raise _fault(module, message, reason, list(mine.states.values()), player)
            if has and player == position.mine.mover:
                require_playable(self._pair, position.mine, [mine.states[key]])

    def unreachable(self) -> list[tuple[Fault, Route]]:
        """Once every history has been checked: the first guess that none of them leads to, if there is one."""
        module, game = self._pair.module, self._pair.game
        for mine, true in self._beside:
            strays = [state for key, state in mine.states.items() if (module, key) not in self._reached]
            true_strays = [key for key in (true.states if true else ()) if (game, key) not in self._reached]
            if strays and true_strays and {*map(module.key, strays)} != {*true_strays}:
                self._pair.doubt(
                    "inference", "Both sides guess states that cannot arise, and those were not compared."
                )
            if strays and not true_strays:
                message = f"gives {brief(plain(strays[0]))}, which no game leads to"
                return [(_fault(module, message, "stray guess", strays[0], *module.players), mine.route)]
        return []

    def _ask(self, cursor: Cursor, player: int) -> _Guesses:
        rules = cursor.rules
        seen = rules.observation(cursor.state, player)
        question = rules, player, frozen(seen)
        if question not in self._guesses:
            live = [guess for guess in rules.infer_states(seen, player) if not rules.is_terminal(guess)]
            for guess in live if rules is self._pair.module else ():
                if (other := rules.observation(guess, player)) != seen:
                    message = (
                        f"gives {brief(plain(guess))}, which player {player} would see as {brief(other)}"
                    )
                    raise _fault(rules, message, "misfit", guess, player)
            self._guesses[question] = _Guesses({rules.key(guess): guess for guess in live}, cursor.route)
        return self._guesses[question]


def _fault(module: Rules, message: str, reason: str | None, got: object, *players: int) -> Fault:
    return module.fault(
        "infer_states", "knowledge", message, reason=reason, got=plain(got), arguments=list(players)
    )
