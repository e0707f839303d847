"""Monte Carlo tree search over the native form of any rules, and the arena where planners meet."""

if __name__ != "cwm.planners":
    raise ImportError("import this package as cwm.planners")

from cwm.planners.mcts import ISMCTS, MCTS

__all__ = ["ISMCTS", "MCTS"]
