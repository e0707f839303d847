"""The engine's way to write the states of a module that has no flat board."""

from statistics import mode

from cwm.compiler.emitting.compilation import Compilation
from cwm.compiler.errors import TOLERATED, Unfit, Unsupported
from cwm.compiler.reading import rebuilding
from cwm.compiler.states.layout import StateLayout
from cwm.compiler.states.survey import Survey
from cwm.compiler.tables.pool import StringPool
from cwm.contract.facts import facts_of
from cwm.contract.rules import Compilable, Rules, State


class StateCodec:
    def __init__(self, rules: Rules, subject: Compilable, program: Compilation) -> None:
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
        self._subject, self.capacity = subject, self.states.capacity
        misfits = [misfit for misfit in self.states.misfits if misfit]
        if len(misfits) > TOLERATED * len(self.states.misfits):
            raise Unsupported(f"a state that holds {mode(misfits)}")

    @property
    def layout(self) -> str:
        return repr(self.states.root)

    def write(self, state: State) -> list[int] | None:
        try:
            return self.states.write(self._subject.data_of(state))
        except Unfit:
            return None

    def read(self, cells: list[int]) -> State:
        return self._subject.state_of(self.states.read(cells), repr(cells))
