"""An Environment of GIF-MCTS (Dainese and others, 2024), which is put in a state before each step."""

from typing import Any

import numpy as np

from cwm.dialects.common.environments import environment_dialect
from cwm.dialects.common.interface import Supply
from cwm.dialects.common.stepping import Stepping
from cwm.loader.tape import PLAYING


class _SetState(Stepping):
    """Games start where the reference's do. Without one, they start where a new object is."""

    def __init__(self, env: Any, supply: Supply) -> None:
        starts = supply.take("starts")
        self._starts, self._odds = [_hashable(start) for start, _ in starts], [odds for _, odds in starts]
        super().__init__(env, supply)
        self.methods = {"get_initial_state": "set_state"}

    def reset(self, env: Any) -> Any:
        if not self._starts or (tape := PLAYING.get()) is None:
            return None
        env.set_state(start := self._starts[tape.pick(self._starts, 1, self._odds)[0]])
        return start

    def step(self, env: Any, action: Any, seen: Any) -> tuple[Any, Any, bool]:
        if seen is not None:
            env.set_state(seen.copy() if isinstance(seen, np.ndarray | list | dict) else seen)
        return super().step(env, action, seen)


def _hashable(seen: Any) -> Any:
    return tuple(map(_hashable, seen)) if isinstance(seen, list) else seen


DIALECTS = [
    environment_dialect(
        _SetState,
        called="a GIF-MCTS Environment",
        looks_for="set_state(state) and step(action)",
        fits=lambda kind: hasattr(kind, "set_state") and hasattr(kind, "step") and not hasattr(kind, "reset"),
        rank=1,
    )
]
