"""Where a module lists its deals and `initial_state` draws one: whether that gives those deals, with their odds."""

from collections import Counter, defaultdict
from collections.abc import Hashable

from msgspec.structs import replace

from cwm.contract.finding import Finding
from cwm.contract.rules import State
from cwm.contract.values import brief, plain
from cwm.dialects.common.adapters import innermost
from cwm.dialects.common.drawing import Drawing
from cwm.pairing.gathering import TooManyResults, results_of
from cwm.pairing.pair import Pair
from cwm.reports.model import Report
from cwm.running.evidence import Result
from cwm.running.prices import Allowance
from cwm.running.run import Run

_MOST_WAYS = 5000


class _DrawingItsStart(Drawing):
    def deal(self) -> State:
        return self.inner.initial_state()


def check_start(run: Run, report: Report, allowance: Allowance) -> None:
    if run.survey.draws_a_deal and (finding := run.do("load", compare_starts)):
        report.findings.append(replace(finding, checks=["load"]))


def compare_starts(pair: Pair) -> Result[Finding | None]:
    rules, source = innermost(pair.module), pair.loaded_module.source
    assert source and source.script
    drawing, deals = _DrawingItsStart(rules, source.guard), rules.initial_states()
    try:
        results = results_of(drawing, drawing.initial_state(), _MOST_WAYS)
    except TooManyResults:
        return Result(None, doubts={"odds": "initial_state draws in too many ways to go through them all."})
    listed, drawn = Counter(map(rules.key, deals)), defaultdict[Hashable, float](float)
    for result in results:
        drawn[rules.key(result.state.inner)] += result.odds
    for state in [*(result.state.inner for result in results), *deals]:
        got, expected = drawn[key := rules.key(state)], listed[key] / len(deals)
        if not pair.terms.odds_agree(got, expected):
            message = f"gives {brief(plain(state))} with a chance of {got:.4g}, and initial_states with {expected:.4g}"
            line = source.script.drawing["initial_state"]
            fault = rules.fault("initial_state", "invalid", message, got=got, expected=expected, line=line)
            return Result(Finding.of(fault))
    return Result(None)
