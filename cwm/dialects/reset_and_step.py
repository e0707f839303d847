"""A plain class with `reset` and `step`, which answers as a Gymnasium environment does."""

from cwm.dialects.common.environments import environment_dialect
from cwm.dialects.common.stepping import Stepping


def _fits(kind: type) -> bool:
    has = set(dir(kind))
    return {"reset", "step"} <= has and has.isdisjoint({"initial_state", "get_initial_state"})


DIALECTS = [
    environment_dialect(
        Stepping,
        called="a class that is reset and stepped",
        looks_for="reset() and step(action), which gives (observation, reward, done)",
        fits=_fits,
        rank=-1,
    )
]
