"""A list that an object holds twice, as PettingZoo's `agents` is held by its selector too.

A state holds it once, so that the state can be compiled. It is put back in the copy that is stepped.
"""

from enum import Enum
from typing import Any, NamedTuple

from cwm.contract.values import attributes


class _Mark(Enum):
    TIED = "the same as another attribute"


class Tie(NamedTuple):
    """`env.holder.name` may be `env.source`. Without a holder, `env.name` may be."""

    holder: str
    name: str
    source: str

    def loosen(self, env: Any) -> None:
        holder = self._holder(env)
        if type(held := getattr(holder, self.name, None)) is list and held is getattr(env, self.source, None):
            setattr(holder, self.name, _Mark.TIED)

    def fasten(self, env: Any) -> None:
        if getattr(holder := self._holder(env), self.name, None) is _Mark.TIED:
            setattr(holder, self.name, getattr(env, self.source))

    def _holder(self, env: Any) -> Any:
        return getattr(env, self.holder, None) if self.holder else env


def ties_in(env: Any, shared: frozenset[str]) -> tuple[Tie, ...]:
    own = {name: value for name, value in attributes(env).items() if name not in shared}
    sources = {id(value): name for name, value in reversed(own.items()) if type(value) is list}
    holders = {"": own} | {name: vars(value) for name, value in own.items() if _is_a_selector(value)}
    return tuple(
        Tie(holder, name, sources[id(value)])
        for holder, fields in holders.items()
        for name, value in fields.items()
        if id(value) in sources and (holder or name != sources[id(value)])
    )


def _is_a_selector(value: Any) -> bool:
    return type(value).__module__.startswith("pettingzoo.utils.agent_selector")
