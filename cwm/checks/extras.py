"""What a class offers beside the methods that cwm plays by. Its users may play by those, so they must say the same."""

import re
from collections.abc import Callable, Container, Iterator
from contextlib import suppress
from typing import Any

from cwm.checks.factories import other_game_in
from cwm.checks.reset import MADE_ON_USE, places_in
from cwm.contract.cloning import clone
from cwm.contract.errors import Fault
from cwm.contract.rules import OVER, Rules, State
from cwm.contract.snapshot import Snapshot
from cwm.contract.values import attributes, plain
from cwm.dialects.common.adapters import innermost
from cwm.dialects.common.environments import Environment
from cwm.dialects.common.methods import arity, is_computed, names_in
from cwm.loader.generators import scripted
from cwm.loader.tape import Tape
from cwm.pairing.pair import Pair
from cwm.reports.model import Report
from cwm.running.evidence import Result
from cwm.running.prices import Allowance
from cwm.running.run import Run


def check_extras(run: Run, report: Report, allowance: Allowance) -> None:
    if run.may_be_proved(report):
        run.do("hunt", compare_extras, allowance.count(run.prices.interpreted_step / 2, 1000))


def compare_extras(pair: Pair, moves: int) -> Result[None]:
    doubts = (other_game_in(side, is_module=side is pair.loaded_module) for side in pair.sides)
    doubt = next(filter(None, doubts), None) or _of_methods(pair, moves)
    return Result(None, doubts={"coverage": doubt} if doubt else {})


def _of_methods(pair: Pair, moves: int) -> str | None:
    script, rules = pair.loaded_module.script, innermost(pair.module)
    if not (script and isinstance(script.owner, Environment)):
        return None
    if not (tests := dict(_Extras(script.owner, rules).tests())):
        return None
    places, is_whole = places_in(rules, moves)
    for name, agrees in tests.items():
        with suppress(Fault):  # models declare methods that they never write
            if not script.guard.call("apply_action", agrees, name, places):
                return f"It was played by reset and step. Its {name} seems to say something else."
    return (
        None
        if is_whole
        else f"Its {min(tests)} was tried in only some positions. A higher --effort allows more."
    )


class _Extras:
    """Each test says whether a method agrees with `step` in some positions."""

    def __init__(self, owner: Environment, rules: Rules) -> None:
        self._owner, self._interface, self._rules = owner, owner.interface, rules

    def tests(self) -> Iterator[tuple[str, Callable[[str, list[State]], bool]]]:
        """A helper of `step` may mean anything, and has been checked along with it."""
        with scripted(Tape()):
            env = self._owner.new_object()
        helpers = names_in(type(env), "reset") | names_in(type(env), "step")
        meanings = {
            "(is_|check_)?(game_?)?(over|done|terminal|terminated|finished|ended)": self._knows_the_end,
            "(get_|check_)?winner": self._names_the_winner,
            "(get_)?(returns|rewards|payoffs|results?|utility|utilities)": self._pays_alike,
            "clone|copy|deepcopy": self._copies,
            "observe|(get_)?(player_)?(obs|observation|view)(_for)?": self._keeps_secrets,
        }
        for name in dir(type(env)):
            for pattern, test in meanings.items():
                if re.fullmatch(pattern, name) and name not in helpers and is_computed(env, name):
                    yield name, test

    def _knows_the_end(self, name: str, places: list[State]) -> bool:
        return all(bool(_ask(state, name)) == (state["mover"] == OVER) for state in places)

    def _names_the_winner(self, name: str, places: list[State]) -> bool:
        players = self._interface.own_players()
        for end in _ends(places) if players[1:] else ():
            paid = list(self._rules.returns(end).values())
            best = [player for player, each in zip(players, paid, strict=True) if each == max(paid)]
            if (winner := _ask(end, name)) not in best and not (best[1:] and winner not in players):
                return False
        return True

    def _pays_alike(self, name: str, places: list[State]) -> bool:
        """Whether it ranks the players as `step` does. One number for several could be anyone's."""
        for end in _ends(places):
            if arity(end["env"], name):
                paid = [_ask(end, name, player) for player in self._interface.own_players()]
            elif isinstance(given := plain(_ask(end, name)), list | dict):
                paid = self._interface.payments(given, 0, True)
            else:
                continue
            if _standings(paid) != _standings(list(self._rules.returns(end).values())):
                return False
        return True

    def _copies(self, name: str, places: list[State]) -> bool:
        """Whether a copy answers each move as the object does, and leaves it alone."""
        for state in places:
            for action in state["actions"]:
                env, seen = self._owner.copy_of(state), state["seen"][state["mover"]]
                with scripted(Tape()):
                    copy = getattr(env, name)()
                before, kept = (
                    Snapshot([env]),
                    attributes(env).keys() - self._owner.habits.shared - MADE_ON_USE,
                )
                after = self._stepped(copy, action, seen, kept)
                if before.changed() or after != self._stepped(env, action, seen, kept):
                    return False
        return True

    def _stepped(self, env: Any, action: Any, seen: Any, kept: Container[str]) -> Any:
        with scripted(Tape()):
            answer = self._interface.step(env, action, seen)
        return plain([answer, {name: value for name, value in attributes(env).items() if name in kept}])

    def _keeps_secrets(self, name: str, places: list[State]) -> bool:
        """Whether it shows movers what `step` does, and shows the others something else."""
        turns = [state for state in places if state["mover"] != OVER]
        if not (self._rules.hidden and self._rules.players[1:] and arity(turns[0]["env"], name)):
            return True
        views = [
            [plain(_ask(turn, name, player)) for player in self._interface.own_players()] for turn in turns
        ]
        return any(each.count(each[0]) < len(each) for each in views) and all(
            each[turn["mover"]] == plain(turn["seen"][turn["mover"]])
            for each, turn in zip(views, turns, strict=True)
        )


def _ask(state: State, name: str, *arguments: Any) -> Any:
    with scripted(Tape()):
        given = getattr(clone(state["env"]), name)
        return given(*arguments) if callable(given) else given


def _ends(places: list[State]) -> list[State]:
    return [state for state in places if state["mover"] == OVER]


def _standings(paid: list[float]) -> list[int]:
    return [sum(other > each for other in paid) for each in paid]
