"""Whether a module's wrong actions are right ones with other spaces or capitals, as a rare "Pass" for "pass"."""

from collections.abc import Iterable

from cwm.contract.finding import Witness
from cwm.dialects.folding import folding_for
from cwm.running.run import Run


def respell(run: Run, recorded: Iterable[Witness]) -> Run | None:
    """A run that overlooks more in the names of actions, if that would match some that a witness shows."""
    folding = run.sizing.folding
    witnesses = [*recorded, *(witness for group in run.evidence.witnesses.values() for witness in group)]
    for finding in () if run.task.actions else (witness.finding for witness in witnesses):
        lists = finding.got, finding.expected
        about_actions = finding.function.endswith("legal_actions") and finding.kind == "mismatch"
        if about_actions and all(isinstance(actions, list) for actions in lists):
            folding = folding_for(*lists, folding)
    return None if folding == run.sizing.folding else run.amended(folding=folding)
