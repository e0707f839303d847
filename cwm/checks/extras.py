"""What a class offers beside the methods that cwm plays by. Its users may play by those, so they must say the same."""

import re
from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

from cwm.checks.factories import other_game_in
from cwm.checks.reset import MADE_ON_USE, places_in
from cwm.contract.cloning import clone
from cwm.contract.errors import Fault
from cwm.contract.rules import OVER, Rules, State
from cwm.contract.snapshot import Snapshot
from cwm.contract.values import attributes, frozen, in_natural_order, plain
from cwm.dialects.common.adapters import innermost
from cwm.dialects.common.environments import Environment
from cwm.dialects.common.methods import arity, is_computed, names_in, takes_player
from cwm.dialects.common.seating import MOVERS
from cwm.dialects.common.stepping import LISTERS
from cwm.loader.generators import scripted
from cwm.loader.tape import Tape
from cwm.pairing.pair import Pair
from cwm.reports.model import Report
from cwm.running.evidence import Result
from cwm.running.prices import Allowance
from cwm.running.run import Run

_ENDED = r"(is_?|check_|has_|get_)?(game_?)?(over|done|terminal|finished|ended)(_state)?"
_WINNER = r"(get_|check_)?winner"
_PAYOFFS = r"(get_)?(final_)?(returns?|rewards?|payoffs?|results?|outcome|utility|utilities)"
_OBSERVER = r"observe|(get_)?(player_)?(obs|observation|view)(_for)?"
_QUESTION = f"{_ENDED}|{_WINNER}|{_PAYOFFS}|{_OBSERVER}"
_COPIER = r"clone|copy|deepcopy"
_LISTER = r"(?!_)(.*(valid|legal|avail|possible|allowed|playable|mask).*|(?!.*all_).*(moves|actions|options|choices))"


def check_extras(run: Run, report: Report, allowance: Allowance) -> None:
    if run.may_be_proved(report):
        run.do("hunt", compare_extras, allowance.count(run.prices.interpreted_step / 2, 1000))


def compare_extras(pair: Pair, moves: int) -> Result[None]:
    doubts = (other_game_in(side, is_module=side is pair.loaded_module) for side in pair.sides)
    doubt = next(filter(None, doubts), None) or _of_methods(pair, moves)
    return Result(None, doubts={"coverage": doubt} if doubt else {})


def _of_methods(pair: Pair, moves: int) -> str | None:
    script, rules = pair.loaded_module.script, innermost(pair.module)
    if not (script and isinstance(script.owner, Environment) and script.owner.habits.can_be_copied):
        return None
    places, is_whole = places_in(rules, moves)
    tests = list(_Extras(script.owner, rules, places).tests())
    for test in tests:
        with suppress(Fault):  # models declare methods that they never write
            if not script.guard.call("apply_action", test.holds):
                return f"It was played by reset and step. Its {test.part} {test.complaint}."
    if tests and not is_whole:
        return f"Its {tests[0].part} was tried in only some positions. A higher --effort allows more."
    return None


class _Test(NamedTuple):
    part: str
    holds: Callable[[], bool]
    complaint: str = "seems to say something else"


class _Extras:
    """Each test says whether a part of the class agrees with `step` in some positions."""

    def __init__(self, owner: Environment, rules: Rules, places: list[State]) -> None:
        self._owner, self._interface, self._rules = owner, owner.interface, rules
        self._players = self._interface.own_players()
        self._turns = [state for state in places if state["mover"] != OVER]
        self._ends = [state for state in places if state["mover"] == OVER]
        #: What `reset` and `step` use, which may be meant for them alone.
        self._helpers = names_in(owner.kind, "reset") | names_in(owner.kind, "step")

    def tests(self) -> Iterator[_Test]:
        for first in self._turns[:1]:
            for name in dir(env := first["env"]):
                yield from self._tests_of(name, is_method=is_computed(env, name))
            for key in seen if isinstance(seen := _sight(first), dict) else ():
                if key in LISTERS or (key in MOVERS and self._players[1:]):
                    yield _Test(f"observation's {key}", partial(self._shows_rightly, key))
                elif key == "action_mask":
                    yield _Test("method for the action mask", self._recalls)

    def _tests_of(self, name: str, *, is_method: bool) -> Iterator[_Test]:
        meanings = {_ENDED: self._knows_the_end, _WINNER: self._names_the_winner}
        if is_method:
            meanings |= {_PAYOFFS: self._pays_alike, _OBSERVER: self._keeps_secrets}
            meanings |= {_COPIER: self._copies, _LISTER: self._lists_alike}
        for pattern, holds in meanings.items():
            if re.fullmatch(pattern, name):
                yield _Test(name, partial(holds, name))
        if is_method and re.fullmatch(_QUESTION, name):
            yield _Test(name, partial(self._changes_nothing, name), "changes the object")

    def _recalls(self) -> bool:
        """`choose` has to work out from a user's own object what its last step allowed."""
        for turn in self._turns:
            env = self._owner.copy_of(turn)
            with scripted(Tape()):
                allowed = self._interface.actions(env, self._interface.recall(env))
            if not self._is_legal(turn, plain(allowed)):
                return False
        return True

    def _knows_the_end(self, name: str) -> bool:
        if isinstance(_ask(self._turns[0], name), dict | list):  # by player
            return True
        return all(bool(_ask(state, name)) == (state["mover"] == OVER) for state in self._ends + self._turns)

    def _names_the_winner(self, name: str) -> bool:
        """A helper that answers in other terms than the players' names is passed over."""
        named = [(self._seat_of(_ask(end, name)), _standings(self._paid(end))) for end in self._ends]
        decided = [(seat, places) for seat, places in named if places.count(0) == 1]
        if not self._players[1:] or (name in self._helpers and any(seat is None for seat, _ in decided)):
            return True
        return all(
            places.count(0) > 1 if seat is None else places[seat] == 0 < max(places) for seat, places in named
        )

    def _seat_of(self, player: Any) -> int | None:
        is_player = player in self._players and isinstance(player, bool) == isinstance(self._players[0], bool)
        return self._players.index(player) if is_player else None

    def _pays_alike(self, name: str) -> bool:
        """Whether it ranks the players as `step` does. One number for several could be anyone's."""
        for end in self._ends:
            if arity(end["env"], name):
                paid = [_ask(end, name, player) for player in self._players]
            elif isinstance(given := plain(_ask(end, name)), list | dict):
                paid = self._interface.payments(given, 0, True)
            else:
                continue
            if _standings(paid) not in (_standings(self._paid(end)), _standings(end["last"])):
                return False
        return True

    def _paid(self, end: State) -> list[float]:
        return list(self._rules.returns(end).values())

    def _copies(self, name: str) -> bool:
        """Whether a copy answers each move as the object does, and leaves it alone."""
        for turn in self._turns:
            for action in turn["actions"]:
                env = self._owner.copy_of(turn)
                with scripted(Tape()):
                    copy = getattr(env, name)()
                before, kept = Snapshot([env]), attributes(env).keys() - MADE_ON_USE
                after = self._stepped(copy, action, _sight(turn), kept)
                if before.changed() or after != self._stepped(env, action, _sight(turn), kept):
                    return False
        return True

    def _stepped(self, env: Any, action: Any, seen: Any, kept: Iterable[str]) -> Any:
        with scripted(Tape()):
            answer = self._interface.step(env, action, seen)
        return plain([answer, {name: getattr(env, name, None) for name in kept}])

    def _keeps_secrets(self, name: str) -> bool:
        """Whether it shows movers no more than `step` does, and any other player that it takes something else."""
        env, shown = self._turns[0]["env"], dict[Hashable, Any]()
        if not self._rules.hidden or arity(env, name) is None:
            return True
        for turn in self._turns:
            view = plain(self._ask_for_mover(turn, name))
            if shown.setdefault((turn["mover"], frozen(plain(_sight(turn)))), view) != view:
                return False
        if not (self._players[1:] and takes_player(env, name)):
            return True
        views = ([plain(_ask(turn, name, player)) for player in self._players] for turn in self._turns)
        own = (plain(self._ask_for_mover(turn, name)) == plain(_sight(turn)) for turn in self._turns)
        return any(each.count(each[0]) < len(each) for each in views) and (name in self._helpers or all(own))

    def _changes_nothing(self, name: str) -> bool:
        for turn in self._turns:
            before = plain(attributes(env := clone(turn["env"])))
            self._ask_for_mover(turn, name, env)
            if plain(attributes(env)) != before:
                return False
        return True

    def _ask_for_mover(self, turn: State, name: str, env: Any = None) -> Any:
        return _ask(turn, name, *[self._players[turn["mover"]]] * takes_player(turn["env"], name), env=env)

    def _lists_alike(self, name: str) -> bool:
        """Whatever it is called, a method that starts out with some of the legal actions is taken to list them."""
        if name in self._helpers or arity((first := self._turns[0])["env"], name) is None:
            return True
        opening = self._readings(plain(self._ask_for_mover(first, name)))
        if not any(action in plain(first["actions"]) for each in opening for action in each):
            return True
        return all(self._is_legal(turn, plain(self._ask_for_mover(turn, name))) for turn in self._turns)

    def _shows_rightly(self, key: str) -> bool:
        shown = [plain(_sight(turn)[key]) for turn in self._turns]
        if key in LISTERS:
            return not isinstance(shown[0], list) or all(map(self._is_legal, self._turns, shown))
        seats = [turn["mover"] for turn in self._turns]
        return shown in (seats, [plain(self._players[seat]) for seat in seats])

    def _is_legal(self, turn: State, listed: Any) -> bool:
        return in_natural_order(plain(turn["actions"])) in map(in_natural_order, self._readings(listed))

    def _readings(self, listed: Any) -> list[list[Any]]:
        """As a list of actions, and as a mask."""
        if not isinstance(listed, list):
            return []
        return (
            [listed, self._interface.allowed(listed)] if all(each in (0, 1) for each in listed) else [listed]
        )


def _ask(state: State, name: str, *arguments: Any, env: Any = None) -> Any:
    """Of a copy of the state's object: this one, or a new one."""
    with scripted(Tape()):
        given = getattr(clone(state["env"]) if env is None else env, name)
        return given(*arguments) if callable(given) else given


def _sight(turn: State) -> Any:
    return turn["seen"][turn["mover"]]


def _standings(paid: list[float]) -> list[int]:
    """By seat, how many were paid more."""
    return [sum(other > each for other in paid) for each in paid]
