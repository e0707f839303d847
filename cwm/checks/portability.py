"""Whether the module is the same in its user's Python: on any import, with nothing supplied, under any hash seed."""

from collections import deque

from cwm.checks.repeat import every_position
from cwm.compare.authority import examine, examine_end
from cwm.contract.errors import ModuleFault
from cwm.contract.facts import facts_of
from cwm.contract.finding import Witness
from cwm.loader.portability import why_unportable
from cwm.loader.set_order import turns_for
from cwm.pairing.pair import Pair
from cwm.reports.model import Report
from cwm.running.evidence import Result
from cwm.running.prices import Allowance
from cwm.running.run import Run

#: The orders in which sets are tried on the sample games alone.
_SAMPLED_ORDERS = 3


def check_portability(run: Run, report: Report, allowance: Allowance) -> None:
    evidence, hunt = run.evidence, report.hunt
    if run.task.module.text is None or evidence.witnesses:
        return
    run.do("hunt", read_imports)
    if not evidence.sets or run.task.game is None:
        return
    turns = turns_for(max(evidence.sets.values()))
    work = len(turns) * 2 * hunt.transitions * run.prices.interpreted_step if hunt else 0
    everywhere = hunt is not None and hunt.exhaustive and work <= allowance.seconds
    run.spent["portability"] += work * everywhere
    if not everywhere:
        evidence.doubts["portability"] = (
            f"It goes through a set whose order changes with Python's hash seed (line {min(evidence.sets)}), and "
            "other orders were tried only in sample games."
        )
    calls = ((turn, everywhere) for turn in (turns if everywhere else turns[:_SAMPLED_ORDERS]))
    for _ in run.map("hunt" if hunt else run.settings.checks[0], in_other_order, calls):
        if evidence.witnesses:
            break


def read_imports(pair: Pair) -> Result[None]:
    script = pair.loaded_module.script
    reason = why_unportable(script) if script else None
    return Result(None, doubts={"portability": reason} if reason else {})


def in_other_order(pair: Pair, turn: int, everywhere: bool) -> Result[None]:
    """Compare a new copy of the module whose sets are in one of their other orders, in all states or in samples."""
    witness, lines = None, list[int]()
    try:
        copy = pair.with_module(pair.task.module, set_order=turn)
        if witness := _first_wrong(copy, everywhere):
            lines = _sets_behind(copy, witness)
    except ModuleFault as fault:
        witness = Witness.of(fault, pair.trail.route)
    if witness is None:
        return Result(None)
    finding = witness.finding
    finding.kind, finding.reason, finding.lines = "nondeterministic", "set order", lines
    finding.message += (
        ". That is under another hash seed, which changes the order of a set that it goes through"
    )
    return Result(None, [witness])


def _first_wrong(pair: Pair, everywhere: bool) -> Witness | None:
    if not everywhere:
        return next(
            filter(None, (examine(pair, sample.route) for sample in facts_of(pair.game).samples)), None
        )
    try:
        deque(every_position(pair), 0)
    except ModuleFault as fault:
        return Witness.of(fault, pair.trail.route)
    return None


def _sets_behind(pair: Pair, witness: Witness) -> list[int]:
    """The lines that went through a set on the way to a witness, the latest first, and then all others that have."""
    assert pair.loaded_module.script
    order = pair.loaded_module.script.order
    everywhere, order.sizes = list(order.sizes), {}
    examine_end(pair, witness.route)
    return list(dict.fromkeys([*reversed(order.sizes), *everywhere]))
