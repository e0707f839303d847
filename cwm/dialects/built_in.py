"""The games of `cwm.games`, which are written in the board dialect."""

from cwm import games
from cwm.contract.engine import engine_of
from cwm.contract.rules import Rules
from cwm.dialects.board import BoardRules
from cwm.dialects.common.dialect import NamedDialect
from cwm.loader.guard import Guard


class BuiltInRules(BoardRules):
    def __init__(self, name: str, guard: Guard, hidden: bool | None) -> None:
        self.game = games.find(name)
        super().__init__(name, self.game, guard, hidden, picture=self.game.draw)

    @property
    def payoff_bounds(self) -> tuple[float, float]:
        return self.game.payoff_bounds


def _spec(name: str) -> str | None:
    return games.find(name).spec if name.partition("(")[0].strip() in games.names() else None


def _on_kernel(rules: Rules) -> bool:
    from cwm.games.kernels import adopt_kernel

    return isinstance(rules, BuiltInRules) and not rules.hidden and adopt_kernel(engine_of(rules), rules.game)


DIALECTS = [NamedDialect(spec=_spec, rules=BuiltInRules, tune=_on_kernel)]
