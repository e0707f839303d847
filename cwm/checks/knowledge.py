"""Hidden information in another layout: whether the module's players know what the game's players know."""

from cwm.checks.budget import Budget
from cwm.checks.session import Session
from cwm.checks.survey import Survey
from cwm.contract.errors import CwmError


def run_knowledge(session: Session, budget: Budget, survey: Survey) -> bool:
    """Add what is wrong to the session's evidence. True if every history was covered."""
    raise CwmError("hidden information can be checked only with --layout same")
