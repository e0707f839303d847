"""Telling apart the causes behind witnesses of one function and kind, and finding the lines of each."""

from cwm.compare.authority import Witness
from cwm.explain.lines import Run, Tracer, rank, scores
from cwm.explain.mutants import Mutants
from cwm.explain.shrink import shrink
from cwm.explain.trials import trial_at, trials_around
from cwm.pairing.pair import Pair

_MOST_CAUSES = 3
#: A line that scores less than this is run by too many passing calls to mark a cause of its own.
_TELLING = 0.5


def distinct_causes(pair: Pair, witnesses: list[Witness], budget: int) -> list[Witness]:
    """One shrunk witness a cause. Each group of witnesses runs a line of its own that no passing call does."""
    script, function = pair.loaded_module.script, witnesses[0].finding.function
    if script is None:
        return [shrink(pair, witnesses[0], lambda _: True, budget)]
    tracer = Tracer(pair, script, function)

    def traced(witness: Witness) -> Run | None:
        trial = trial_at(pair, witness.route, function)
        return trial and tracer.run(trial)

    def shrunk(witness: Witness, needed: set[int]) -> Witness:
        return shrink(
            pair, witness, lambda other: needed <= (run.lines if (run := traced(other)) else set()), budget
        )

    left = [(witness, run) for witness in witnesses if (run := traced(witness)) and run.lines]
    if not left:
        return [shrunk(witnesses[0], set())]
    around = map(tracer.run, trials_around(pair, [witness.route for witness, _ in left[:4]], function))
    passing = [run for run in around if run.lines and run.culprit != function]
    mutants = Mutants(pair, script, {run.culprit for run in passing if run.culprit})
    causes: list[Witness] = []
    while left and len(causes) < _MOST_CAUSES:
        score = scores([run.lines for _, run in left], (run.lines for run in passing))
        line = max(score, key=lambda line: (score[line], line))
        if causes and score[line] < _TELLING:
            break
        needed = (
            {line} if score[line] >= _TELLING and all(line not in run.lines for run in passing) else set()
        )
        group = [(witness, run) for witness, run in left if needed <= run.lines]
        left = [(witness, run) for witness, run in left if not needed <= run.lines]
        shortest = shrunk(group[0][0], needed)
        failing = [run for run in (traced(shortest), *(run for _, run in group)) if run]
        shortest.finding.lines = rank(script.tree, mutants, failing, passing, shortest.finding.lines)
        causes.append(shortest)
    return causes
