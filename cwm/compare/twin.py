"""The twin step as Python sees it: an engine whose states are pairs, with counts and suspects to collect."""

import weakref
from ctypes import c_int64
from functools import cached_property, partial

import numpy as np

from cwm.compare import twin_step
from cwm.compare.authority import blame, examine, examine_end
from cwm.contract import abi
from cwm.contract.abi import Words
from cwm.contract.engine import Engine, engine_of
from cwm.contract.errors import CwmError, ModuleFault, NativeDiffers
from cwm.contract.finding import Witness
from cwm.contract.native import call, entry
from cwm.contract.rules import State
from cwm.contract.trail import IMAGINE, Route
from cwm.pairing.guesses import handed_over
from cwm.pairing.pair import Pair
from cwm.planners.mcts import require_ok

_METHODS = {
    twin_step.OTHER_MOVER: "is_terminal",
    twin_step.OTHER_ACTIONS: "legal_actions",
    twin_step.OTHER_RESULT: "returns",
    twin_step.OTHER_PAYOFFS: "returns",
    twin_step.OTHER_VIEWS: "infer_states",
}
#: How often a twin hands the module the game's state, unless it is told otherwise. CPython does that.
_RESETS = 2000


@entry
def _step(step: int, context: int, state: int, action: int, answer: int, flags: int) -> int:
    return call(step, context, state, action, state, answer, flags)


def _are_equal(
    module: Engine, game: Engine, _: int, state: int, over: int, true_state: int, *__: int
) -> bool:
    """Whether two boards are equal although their words are not: a codec also tells a list from a tuple."""
    ended = {"current_player": 0} if over else {}
    return module.rules.key(module.get(state) | ended) == game.rules.key(game.get(true_state) | ended)


def _reset(pair: Pair, _: int, true_state: int, __: int, state: int, *___: int) -> int:
    """Write the game's state over the module's."""
    row = np.ctypeslib.as_array((c_int64 * engine_of(pair.module).width).from_address(state))
    try:
        engine_of(pair.module).put(handed_over(pair, engine_of(pair.game).get(true_state)), row)
    except Exception:  # nothing can be raised through native code, and the sides can simply part
        return abi.FAULT
    return abi.OK


class Twin:
    """A state is (the module's, the game's); the follower's is None once it has fallen out of step."""

    def __init__(
        self,
        pair: Pair,
        *,
        game_leads: bool = True,
        audit: bool = True,
        early: bool = False,
        onward: bool = False,
        resets: int = _RESETS,
    ) -> None:
        """With `audit`, every step also compares what a planner asks only at its root, or never.

        With `early`, it counts the positions before the end at which the game pays, and the module pays otherwise.
        With `onward`, it goes on past a disagreement: along the actions that both sides allow, which are then all
        that its answer lists, and in the same layout, up to `resets` times, from the game's state.
        """
        self.pair, self.game_leads = pair, game_leads
        self.rules = pair.game if game_leads else pair.module
        self._engines = engine_of(pair.module), engine_of(pair.game)
        self._offsets = 1, 1 + engine_of(pair.module).width
        self.width = self._offsets[1] + engine_of(pair.game).width
        self._audit = abi.AUDIT | abi.VIEWS * pair.same_views | abi.EARLY * early
        self.answer, self._echo = np.zeros((2, abi.ANSWER_WORDS), np.int64)
        self._rows, self._current = self._new_rows(0), self._new_rows(1)[0]
        #: Positions compared, and wrong, by depth.
        self.by_depth = np.zeros((twin_step.DEPTHS, 2), np.int64)
        self._suspects = np.zeros(twin_step.SUSPECTS, twin_step.SUSPECT)
        self._routes = np.zeros((twin_step.SUSPECTS, pair.trail.limit + 2), np.int64)
        sides = zip(self._engines, self._offsets, strict=True)
        self._sides = np.array(
            [(e.step, e.context, 8 * at, self._echo.ctypes.data) for e, at in sides], twin_step.SIDE
        )
        memory = np.zeros(1, twin_step.TWIN)
        self.step, self.context = twin_step.twin_step.address, memory.ctypes.data
        #: The native record, with the running counts.
        self.record = memory[0]
        self._are_equal = abi.Step(partial(_are_equal, *self._engines))
        self._reset = abi.Step(partial(_reset, pair))
        for name, value in {
            "module": self._sides[0:].ctypes.data,
            "game": self._sides[1:].ctypes.data,
            "game_leads": game_leads,
            "onward": onward and game_leads,
            "reset": abi.address_of(self._reset),
            "resets": resets * pair.hands_over,
            "trail": pair.trail.address,
            "flags": self._audit * audit,
            "players": len(pair.game.players),
            "same_layout": pair.same_layout,
            "are_equal": abi.address_of(self._are_equal) if engine_of(pair.game).codec else 0,
            "alone": pair.alone,
            "may_pay_nothing": pair.may_pay_nothing_early,
            "may_pay_alike": pair.may_pay_alike_early,
            "factor": pair.scale.factor,
            "offset": pair.scale.offset,
            "odds_tolerance": pair.terms.odds_tolerance,
            "by_depth": self.by_depth.ctypes.data,
            "suspects": self._suspects.ctypes.data,
            "routes": self._routes.ctypes.data,
            "route_words": self._routes.shape[1],
        }.items():
            self.record[name] = value

    def rows(self, count: int) -> Words:
        if len(self._rows) < count:
            self._rows = self._new_rows(count)
        return self._rows

    def _new_rows(self, count: int) -> Words:
        """Engines keep some states by the address of their row, and must let go of them with it."""
        rows = np.zeros((count, self.width), np.int64)
        for engine in self._engines:
            weakref.finalize(rows, engine.release, rows.ctypes.data, rows.nbytes)
        return rows

    def put(self, state: tuple[State, State], row: Words) -> None:
        row[0] = all(side is not None for side in state)
        for engine, offset, side in zip(self._engines, self._offsets, state, strict=True):
            if side is not None:
                engine.put(side, row[offset:])

    def error(self) -> BaseException:
        return engine_of(self.rules).error()

    @cached_property
    def deals(self) -> Words:
        """Each deal as a twin state."""
        rows = self._new_rows(len(self.pair.deals))
        for deal, row in zip(self.pair.deals, rows, strict=True):
            self.put(deal, row)
        return rows

    def start(self, deal: int) -> bool:
        """Begin a game, and compare all of its first position. Gives whether the sides are in step."""
        self.put(self.pair.deals[deal], self._current)
        return self.move(Route(deal))

    def move(self, route: Route) -> bool:
        """Go on by the last step of a route, and compare all of the position."""
        self.pair.trail.follow(route)
        address, action = self._current.ctypes.data, route.steps[-1] if route.steps else abi.STAY
        _step(self.step, self.context, address, action, self.answer.ctypes.data, self._audit)
        return bool(self._current[0])

    def replay(self, route: Route) -> None:
        """Compare every position of a game that the referee allowed."""
        in_step = self.start(route.deal)
        for depth in range(len(route.steps)):
            in_step = in_step and self.move(Route(route.deal, route.steps[: depth + 1]))

    def counts(self) -> Words:
        """So far: the positions compared and wrong, then the same for those in a search tree."""
        return np.array([self.record[name] for name in ("checked", "wrong", "tree_checked", "tree_wrong")])

    def witnesses(self, status: int = abi.OK) -> list[Witness]:
        """Witnesses of each sort of disagreement so far, and for the fault behind the status of native work."""
        found = []
        try:
            require_ok(status, self)
        except ModuleFault as fault:
            found.append(blame(self.pair, fault, self.pair.trail.route))
        for route, suspect in self._suspicions().items():
            for witness in self._confirm(route, int(suspect["aspect"])):
                witness.behind |= bool(suspect["behind"]) and witness.route == route
                found.append(witness)
        return found

    def _suspicions(self) -> dict[Route, np.void]:
        """The shortest route to each sort of disagreement, and as many others as CPython can soon confirm."""
        compared, chosen, sorts = int(self.record["compared"]), dict[Route, np.void](), set[tuple[int, int]]()
        spare = min(compared // 4, 1000 + compared // 400)
        kept = [each for each in zip(self._suspects, self._routes, strict=True) if each[0]["aspect"]]
        for suspect, steps in sorted(kept, key=lambda one: (one[0]["sort"] >= 0, one[0]["depth"])):
            route = Route(int(suspect["deal"]), tuple(steps[: suspect["depth"]].tolist()))
            sort = int(suspect["sort"]) // twin_step.VARIETY, int(suspect["behind"])
            if sort in sorts or suspect["sort"] < 0:
                if route in chosen or spare < len(route.steps):
                    continue
                spare -= len(route.steps)
            chosen.setdefault(route, suspect)
            sorts.add(sort)
        return chosen

    def _confirm(self, route: Route, aspect: int) -> list[Witness]:
        """Turn a suspicion into witnesses. One that CPython cannot repeat is never dropped."""
        pair = self.pair
        if found := examine_end(pair, route):
            return found if self.record["onward"] else found[:1]
        for _ in range(7):
            if witness := examine(pair, route):
                return [witness]
        again = Twin(pair)
        if IMAGINE not in route.steps:
            again.replay(route)
        if engine_of(pair.module).kind == "native" or (
            engine_of(pair.game).kind == "native" and again._suspicions()
        ):
            raise NativeDiffers
        game = pair.loaded_game
        if not pair.alone and game.outside and game.outside.doubt:
            raise CwmError(
                f"{pair.module.name} and {pair.game.name} disagreed once and then agreed, so one of them is not "
                "deterministic. Check each by itself, without --game"
            )
        message = "is not deterministic: it gave a wrong answer here, and the right one when asked again"
        fault = pair.module.fault(_METHODS.get(aspect, "apply_action"), "nondeterministic", message)
        return [Witness.of(fault, route)]
