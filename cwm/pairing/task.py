"""What is to be held against what."""

from msgspec import Struct

from cwm.contract.records import Recorded
from cwm.contract.settings import Settings
from cwm.loader.origin import Origin


class Task(Struct, frozen=True, omit_defaults=True):
    """All that a worker is told at its start. Without a game, the module is held against itself."""

    module: Origin
    game: Origin | None
    settings: Settings
    #: The user's translation between the two sides' actions.
    actions: Origin | None = None
    #: The hash of the recorded games, which reach the worker a few at a time.
    trajectories: str | None = None
    #: The user's own planner.
    planner: Origin | None = None
    #: The first of the recorded games. They are the samples of that reference.
    records: tuple[Recorded, ...] = ()
