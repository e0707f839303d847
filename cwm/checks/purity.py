"""Whether answers depend on the arguments alone.

The other checks ask about a state just after making it, when a global that remembers the last call is still right.
So wherever something outside the arguments is seen to change, the questions are put again in another order.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from functools import wraps
from itertools import islice, zip_longest
from random import Random
from typing import Any, Concatenate, NamedTuple, ParamSpec, TypeVar

from cwm.contract.cursor import Cursor
from cwm.contract.errors import Fault, ModuleFault
from cwm.contract.facts import facts_of
from cwm.contract.finding import Witness
from cwm.contract.rules import CHANCE, Action
from cwm.contract.trail import Route
from cwm.contract.values import brief, frozen, plain
from cwm.pairing.pair import Pair
from cwm.pairing.sides import Loaded
from cwm.reports.model import Report
from cwm.running.evidence import Result
from cwm.running.prices import Allowance
from cwm.running.run import Run

Arguments = ParamSpec("Arguments")
Value = TypeVar("Value")

#: The items outside the arguments that are compared after each call, on average.
_ITEMS_A_CALL = 1000
#: The questions that are taken from the sample games, and the positions at the end of each suspicious route.
_SAMPLED_QUESTIONS, _LAST_POSITIONS = 800, 3


class _Asked(NamedTuple):
    cursor: Cursor
    method: str
    arguments: tuple[Any, ...]
    answer: Any
    #: The answer as plain data, at the time.
    first: Any


def watched(
    job: Callable[Concatenate[Pair, Arguments], Result[Value]],
) -> Callable[Concatenate[Pair, Arguments], Result[Value]]:
    """Have a job watch what both sides keep outside their arguments, and follow up any change."""

    @wraps(job)
    def watching(pair: Pair, /, *arguments: Arguments.args, **named: Arguments.kwargs) -> Result[Value]:
        with ExitStack() as stack:
            watches = [
                (side, side.outside, stack.enter_context(side.outside.watched(_ITEMS_A_CALL)))
                for side in pair.sides
                if side.outside
            ]
            found = job(pair, *arguments, **named)
        for side, outside, changes in watches:
            found.witnesses += _asked_out_of_order(pair, side, _sampled(side), changes) if changes else []
            if outside.doubt:
                whose = "" if side is pair.loaded_module else "Of the game: "
                found.doubts["purity"] = (
                    f"{whose}{outside.doubt}, so an answer may depend on more than its arguments."
                )
        return found

    return watching


def check_purity(run: Run, report: Report, allowance: Allowance) -> None:
    run.do("load", ask_out_of_order)
    if "purity" in run.evidence.doubts and not run.evidence.witnesses:
        run.do("load", ask_a_new_copy)


@watched
def ask_out_of_order(pair: Pair) -> Result[None]:
    """Ask about the sample games out of order."""
    sides = (side for side in pair.sides if side.script)
    return Result(None, [each for side in sides for each in _asked_out_of_order(pair, side, _sampled(side))])


def ask_a_new_copy(pair: Pair) -> Result[None]:
    """What the module keeps may have stopped changing by now, as a list does that is used up."""
    copy = pair.with_module(pair.task.module)
    return Result(None, _asked_out_of_order(copy, copy.loaded_module, _sampled(pair.loaded_module)))


def _sampled(side: Loaded) -> list[Route]:
    return [sample.route for sample in facts_of(side.rules).samples]


def _asked_out_of_order(
    pair: Pair, side: Loaded, samples: list[Route], suspicious: Sequence[Route] = ()
) -> list[Witness]:
    def questions(route: Route, last: int | None = None) -> Iterator[_Asked]:
        start = pair.starts(route.deal % len(pair.deals))[side is not pair.loaded_module]
        return _questions_along(start, route, last)

    try:
        sampled = (asked for route in samples for asked in questions(route))
        everything = list(islice(sampled, pair.trail.affordable(_SAMPLED_QUESTIONS)))
        for route in dict.fromkeys(suspicious):
            everything += questions(route, _LAST_POSITIONS)
        for seed in range(2 if suspicious else 1):
            Random(seed).shuffle(everything)
            for asked in everything:
                _ask_again(asked)
    except ModuleFault as fault:
        return [Witness.of(fault, pair.trail.route)]
    return []


def _questions_along(start: Cursor, route: Route, last: int | None) -> Iterator[_Asked]:
    """Every question about the positions of a route, or its last ones. Other faults are left to other checks."""
    rules = start.rules

    def ask(cursor: Cursor, method: str, *arguments: Any) -> _Asked:
        answer = getattr(rules, method)(*arguments)
        return _Asked(cursor, method, arguments, answer, plain(answer))

    try:
        for cursor, step in zip_longest(start.along(route.steps), route.steps):
            if cursor is None or (last and cursor.depth + last <= len(route.steps)):
                continue
            state = cursor.state
            yield (over := ask(cursor, "is_terminal", state))
            if over.answer or rules.reports_early:
                yield ask(cursor, "returns", state)
            if over.answer:
                return
            yield ask(cursor, "legal_actions", state)
            for player in rules.players if rules.observes and cursor.mover != CHANCE else ():
                yield (seen := ask(cursor, "observation", state, player))
                if rules.inference == "states":
                    yield ask(cursor, "infer_states", seen.answer, player)
            for player in rules.players if rules.valued and cursor.mover != CHANCE else ():
                yield ask(cursor, "value", state, player)
            action: Action | None = None if step is None else cursor.legal(step)
            if action is not None:
                moving = cursor._replace(route=cursor.route.then(step)).visit()
                yield ask(moving, "apply_action", state, action)
    except Fault as fault:
        if fault.kind in ("mutates", "nondeterministic"):
            raise


def _ask_again(asked: _Asked) -> None:
    cursor, method, arguments, answer, first = asked
    rules = cursor.visit().rules
    if frozen(now := plain(answer)) != frozen(first):
        message = f"changes an answer that it gave earlier: {brief(first)} became {brief(now)}"
        raise rules.fault(method, "nondeterministic", message, got=now, expected=first)
    try:
        again = plain(getattr(rules, method)(*arguments))
    except Fault as fault:
        if fault.kind == "nondeterministic":
            raise
        again = fault.message
    if frozen(again) != frozen(first):
        message = f"is not deterministic: it gave {brief(first)} and, after other calls, {brief(again)}"
        raise rules.fault(
            method, "nondeterministic", message, got=again, expected=first, arguments=plain(arguments)
        )
