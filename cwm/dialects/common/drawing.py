"""A module's own random draws as moves of chance.

A call that draws stops at a position in which chance is to move. Once the draw has its outcome, the call is made
again from its start, with that outcome on its tape.
"""

from collections.abc import Callable, Hashable
from dataclasses import replace
from functools import partial
from numbers import Integral
from typing import NamedTuple

from cwm.contract.errors import Fault
from cwm.contract.facts import facts_of
from cwm.contract.finding import DRAWN
from cwm.contract.rules import CHANCE, Action, Compilable, History, Rules, State, Unwound, code, text_of
from cwm.dialects.common.listings import rounding_of
from cwm.dialects.common.wrappers import Past, Played, Wrapper
from cwm.loader.generators import scripted
from cwm.loader.guard import Guard
from cwm.loader.tape import PLAYING, Tape, Urn


class _Call(NamedTuple):
    method: str
    #: None at the start of the first game.
    before: Played | None
    action: Action | None
    make: Callable[[], State]


class _Undrawn(Played):
    """A call that waits for a draw."""

    __slots__ = ("answers", "call", "line", "outcomes", "urn")

    def __init__(self, call: _Call, answers: tuple[str, ...], urn: Urn, line: int, past: Past) -> None:
        super().__init__(None if call.before is None else call.before.inner, past)
        self.call, self.answers, self.urn, self.line = call, answers, urn, line
        self.outcomes: list[Action] = sorted(urn.weights, key=code)


class Drawing(Wrapper):
    def __init__(self, inner: Rules, guard: Guard) -> None:
        super().__init__(inner)
        self._guard, self.has_chance, self.may_draw = guard, True, True
        self._lists_chance = False

    def function_name(self, method: str) -> str:
        """Rules that list no chance of their own have their odds from the function that makes a move."""
        is_drawn = method == "chance_weights" and not self._lists_chance
        return super().function_name("apply_action" if is_drawn else method)

    def initial_state(self) -> State:
        return self._make(_Call("initial_state", None, None, self.deal), (), None)

    def deal(self) -> State:
        """The first state of the rules inside, under a tape."""
        deals = self.inner.initial_states()
        tape = PLAYING.get()
        assert tape
        return deals[tape.pick(range(len(deals)))[0]]

    def restarted(self, state: State) -> State:
        return self._make(
            _Call("initial_state", state, None, partial(self.inner.restarted, state.inner)), (), None
        )

    def apply_action(self, state: State, action: Action) -> State:
        state = self.admit(state)
        past = state.way_on(action)
        if not isinstance(state, _Undrawn):
            move = partial(self.inner.apply_action, state.inner, action)
            return self._make(_Call("apply_action", state, action, move), (), past)
        if (outcome := str(action)) not in state.urn.weights:
            raise self.fault(
                state.call.method, "illegal", f"never draws {action!r} here", line=state.line or None
            )
        answers, urn = (*state.answers, outcome), state.urn.after(outcome)
        return (
            _Undrawn(state.call, answers, urn, state.line, past)
            if urn.draws
            else self._make(state.call, answers, past)
        )

    def _make(self, call: _Call, answers: tuple[str, ...], past: Past) -> State:
        tape = Tape(answers, self._guard.filename)
        try:
            with scripted(tape):
                made = call.make()
        except Fault:
            if not tape.wanted:
                raise
        if tape.is_astray:
            message = "is not deterministic: after the same draws, it went on to draw something else"
            raise self.fault(call.method, "nondeterministic", message, line=tape.line)
        if tape.wanted:
            if call.action is not None and not answers and self._is_chances_turn(call.before):
                doubt = (
                    f"It is told an outcome of chance, and then draws by itself as well (line {tape.line})."
                )
                self._guard.doubts.setdefault("odds", doubt)
            return _Undrawn(call, answers, tape.wanted, tape.line or 0, past)
        if tape.doubt:
            self._guard.doubts.setdefault("odds", tape.doubt)
        return Played(made, past)

    def _is_chances_turn(self, state: Played | None) -> bool:
        return state is not None and self.inner.has_chance and self.current_player(state) == CHANCE

    def is_terminal(self, state: State) -> bool:
        return not isinstance(state, _Undrawn) and super().is_terminal(state)

    def current_player(self, state: State) -> int:
        return CHANCE if isinstance(state, _Undrawn) else int(super().current_player(state))

    def legal_actions(self, state: State) -> list[Action]:
        return list(state.outcomes if isinstance(state, _Undrawn) else super().legal_actions(state))

    def chance_weights(self, state: State) -> list[float]:
        if not isinstance(state, _Undrawn):
            self._lists_chance |= self.current_player(state) == CHANCE
            return list(super().chance_weights(state))
        total = sum(state.urn.weights.values())
        return [float(state.urn.weights[str(outcome)] / total) for outcome in state.outcomes]

    def odds_rounding(self, state: State) -> float:
        if not isinstance(state, _Undrawn):
            return float(super().odds_rounding(state))
        return rounding_of(list(state.urn.weights.items()))

    def drawn_at(self, state: State) -> int | None:
        return state.line if isinstance(state, _Undrawn) else None

    def returns(self, state: State) -> dict[int, float]:
        return (
            dict.fromkeys(self.players, 0.0) if isinstance(state, _Undrawn) else dict(super().returns(state))
        )

    def paid_early(self, state: State) -> dict[int, float]:
        return self.returns(state) if isinstance(state, _Undrawn) else dict(super().paid_early(state))

    def unwound(self, state: State) -> Unwound:
        return Rules.unwound(self, state) if isinstance(state, _Undrawn) else super().unwound(state)

    def key(self, state: State) -> Hashable:
        if not isinstance(state, _Undrawn):
            return super().key(state)
        before = None if state.call.before is None else super().key(state.call.before)
        return (
            History(state.history())
            if isinstance(before, History)
            else (before, state.call.action, state.answers)
        )

    def compilable(self) -> Compilable | None:
        if (whole := super().compilable()) is None:
            return None
        return replace(
            whole,
            data_of=lambda state: whole.data_of(state.call.before if self._way_of(state) else state),
            way_of=self._way_of,
        )

    def _way_of(self, state: State) -> list[tuple[Action, bool]]:
        if not isinstance(state, _Undrawn) or state.call.action is None:
            return []
        action = int(action) if isinstance(action := state.call.action, Integral) else text_of(action)
        move = action, self._is_chances_turn(state.call.before)
        return [move, *((outcome, True) for outcome in state.answers)]

    def draw(self, state: State) -> str:
        if not isinstance(state, _Undrawn):
            return str(super().draw(state))
        before = "" if state.call.before is None else f"{super().draw(state.call.before)}\n"
        return f"{before}{DRAWN}{', '.join(state.answers) or 'nothing'}"


def draws(rules: Rules) -> bool:
    """Whether some sample game has a draw from a random generator."""
    states = (state for sample in facts_of(rules).samples for state in sample.turns) if rules.may_draw else ()
    return any(rules.drawn_at(state) is not None for state in states)
