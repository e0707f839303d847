"""The lines that show a player what the game hides, or hide what it shows."""

from collections import defaultdict
from contextlib import suppress

from cwm.contract.finding import Witness
from cwm.contract.parts import Parts, Path, differing, leaves, name_of
from cwm.contract.rules import CHANCE, State, code
from cwm.contract.trail import Route
from cwm.explain.describe import deal_index
from cwm.explain.edits import candidates
from cwm.explain.lines import statements, weights
from cwm.explain.mutants import Mutants
from cwm.explain.trials import Stop, Trials

REASONS = ("leaks", "leaks off turn", "blinds")
#: In seconds: the work of trying edits.
_TRYING = 1.5
#: What a line of an earlier move counts for, beside one of the observation itself.
_EARLIER = 0.7
_LISTED = 8


def view_lines(trials: Trials, mutants: Mutants, witness: Witness, effort: float) -> list[int]:
    """Two histories look alike on one side only. These lines can change that, and leave most of the view as it is."""
    module, script = trials.pair.module, trials.script
    assert witness.finding.arguments
    player, deal, actions = witness.finding.arguments
    other = Route(deal_index(trials.pair, deal), tuple(map(code, actions)))
    here, there = trials.add(witness.route, 0), trials.add(other, 0)
    if not (here and there):
        return []

    def view(state: State) -> Parts:
        trials.meter.count(1)
        return {} if module.current_player(state) == CHANCE else leaves(module.observation(state, player))

    def views(stops: tuple[Stop, Stop]) -> list[Parts]:
        return [view(stop.position.mine.state) for stop in stops]

    stops, leaks = (here, there), witness.finding.reason != "blinds"
    while leaks and not differing(*views(stops)) and stops[0].before and stops[1].before:
        stops = stops[0].before, stops[1].before  # the player saw it earlier, and remembers
    trials.ran()
    (first, second), own = views(stops), trials.ran()
    shown, merits = differing(first, second), defaultdict[int, float](float)
    is_right = trials.fields.are_complete and not any(stop.astray for stop in stops)
    earlier = frozenset() if is_right else stops[0].way | stops[1].way
    edits = candidates(script.code, script.tree, set(own | earlier))
    limit = trials.meter.spent + _TRYING * effort
    for candidate in sorted(
        edits, key=lambda one: (one.statement not in own, one.sort != "probe", -one.likelihood)
    ):
        if trials.meter.spent >= limit:
            break
        with mutants.loaded(candidate), suppress(Exception):  # a copy's answers can be of any shape
            one, two = (view(mutants.state(stop)) for stop in stops)
            if bool(differing(one, two)) != leaks:
                disturbed = len(differing(first, one) - shown) + len(shown - one.keys()) / 2
                if candidate.sort == "probe":  # a blanked list counts as one value
                    disturbed = min(disturbed, 1)
                merit = (1 if candidate.statement in own else _EARLIER) * (1 + 1 / (1 + disturbed))
                merits[candidate.line] = max(merit, merits[candidate.line])
    for line, merit in _naming(trials, own, shown).items():
        merits[line] += merit
    return sorted(merits, key=lambda line: (-merits[line], line))[:_LISTED]


def _naming(trials: Trials, own: frozenset[int], shown: frozenset[Path]) -> dict[int, float]:
    """The observation's lines, with a little merit for those that name a field which differs."""
    names = {key for path in shown for key in name_of(path)[-1:]}
    text = trials.script.code.split("\n")
    lines = (line for one in statements(trials.script.tree) if one.lineno in own for line in weights(one))
    return {line: 0.2 * any(str(name) in text[line - 1] for name in names) for line in lines}
