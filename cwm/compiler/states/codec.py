"""The engine's way to write the states of a module that has no flat board."""

from functools import reduce
from statistics import mode

from cwm.compiler.emitting.compilation import Compilation
from cwm.compiler.errors import TOLERATED, Unfit, Unsupported
from cwm.compiler.reading import rebuilding
from cwm.compiler.states.layout import StateLayout
from cwm.compiler.states.survey import Survey
from cwm.compiler.tables.pool import StringPool
from cwm.compiler.words import LANES
from cwm.contract.engine import Engine
from cwm.contract.facts import facts_of
from cwm.contract.rules import Compilable, State

_LONGEST_WAY = 512


class StateCodec:
    """Where moves draw at random, a state is followed by the codes of the actions since, and by their number."""

    def __init__(self, engine: Engine, subject: Compilable, program: Compilation) -> None:
        rules = engine.rules
        games = facts_of(rules).samples
        # States that are made anew show which objects all games share, and which only those of one run do.
        sampled = [*rules.initial_states()[:1], *(state for game in games for state in game.states)]
        states = [subject.data_of(state) for state in sampled if rules.drawn_at(state) is None]
        functions = [*subject.functions.values(), subject.to_game]
        homes = [source.names for source in rebuilding.code_of(functions, (), subject.filename)]
        survey = Survey(states, {action for game in games for action in game.actions}, homes)
        classes = [form.cls for form in survey.objects]
        code = rebuilding.code_of(functions, classes, subject.filename)
        rebuilding.require_no_identity(code)
        for form in survey.objects:
            program.image.set_slots(program.image.kind(form.cls, "struct"), form.keys or ())
        for thing in survey.shared:
            program.image.watch_contents(thing, "an attribute that all states share")
            program.image.set_apart(thing)
        self.states = StateLayout(
            survey, states, program.facts[StringPool], keeps_order=rebuilding.shows_order_of_cells(code)
        )
        longest = 0 if subject.to_game else max(len(subject.way_of(state)) for state in sampled)
        #: The most actions from a state to one that waits for a draw. With 0, all such stay in CPython.
        self.longest_way = longest and min(2 * longest // LANES * LANES + 2 * LANES, _LONGEST_WAY) - 1
        self._engine, self._subject = engine, subject
        self.capacity = self.states.capacity + (self.longest_way and self.longest_way + 1)
        misfits = [misfit for misfit in self.states.misfits if misfit]
        if len(misfits) > TOLERATED * len(self.states.misfits):
            raise Unsupported(f"a state that holds {mode(misfits)}")

    @property
    def layout(self) -> str:
        return repr((self.states.root, self.longest_way))

    def write(self, state: State) -> list[int] | None:
        way, spell = self._subject.way_of(state), self._subject.spell or (lambda action, _: action)
        if len(way) > self.longest_way:
            return None
        try:
            cells = self.states.write(self._subject.data_of(state))
        except Unfit:
            return None
        codes = [self._engine.code(spell(*step)) for step in way]
        return [*cells, *codes, len(codes)] if self.longest_way else cells

    def read(self, cells: list[int]) -> State:
        cells, way = (
            (cells[: -1 - cells[-1]], cells[-1 - cells[-1] : -1]) if self.longest_way else (cells, [])
        )
        state = self._subject.state_of(self.states.read(cells), repr(cells))
        return reduce(self._engine.rules.apply_action, map(self._engine.action, way), state)
