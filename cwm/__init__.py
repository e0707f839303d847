"""Is this model-written rule module safe to plan with?

These names, and those that `cwm.planners` and `cwm.analysis` list, are the public interface.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from cwm.api import check
    from cwm.contract.errors import CwmError
    from cwm.contract.finding import Finding
    from cwm.loader.origin import Source
    from cwm.loading import load
    from cwm.reports.model import Report
    from cwm.schedule.vet import Interrupted
    from cwm.storage.reports import read_reports

__all__ = ["CwmError", "Finding", "Interrupted", "Report", "Source", "check", "load", "read_reports"]

# Imported on first use, since Numba takes a second to load.
_HOMES = {
    "CwmError": "cwm.contract.errors",
    "Finding": "cwm.contract.finding",
    "Interrupted": "cwm.schedule.vet",
    "Report": "cwm.reports.model",
    "Source": "cwm.loader.origin",
    "check": "cwm.api",
    "load": "cwm.loading",
    "read_reports": "cwm.storage.reports",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'cwm' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
