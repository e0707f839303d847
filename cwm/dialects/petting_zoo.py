"""A turn-based environment of PettingZoo (Terry and others, 2021): one of its own, or the user's."""

import warnings
from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from importlib.util import find_spec
from typing import Any

from cwm.contract.cloning import clone
from cwm.contract.errors import SetupError
from cwm.contract.rules import Rules, text_of
from cwm.contract.terms import TOLERANCE, Supplies
from cwm.contract.values import brief, plain, read_call
from cwm.dialects.common.dialect import NamedDialect
from cwm.dialects.common.environments import environment_dialect, has_base, installed
from cwm.dialects.common.interface import Interface, Supply, Unfit, actions_in
from cwm.dialects.common.methods import names_in
from cwm.loader.generators import scripted
from cwm.loader.guard import Guard
from cwm.loader.tape import Tape

PETTINGZOO = "pettingzoo:"
#: PettingZoo's own games in which everyone sees everything. Their observations are too large to keep.
_OPEN_GAMES = ("chess", "go")


class _TurnBased(Interface):
    can_be_observed = True

    def __init__(self, env: Any, supply: Supply) -> None:
        super().__init__(env, supply)
        if not hasattr(env, "observe"):
            raise Unfit("has all its players move at once. Only turn-based environments (AECEnv) are checked")
        if not getattr(env, "possible_agents", None):
            raise Unfit("has no possible_agents, so its players are not known")
        self._agents, self.players = list(env.possible_agents), len(env.possible_agents)
        named = {text_of(agent).casefold(): agent for agent in self._agents}
        if sorted(order := supply.take("seats")) == sorted(named):
            self._agents = [named[name] for name in order]
        self.observes = not type(env).__module__.startswith(
            tuple(f"pettingzoo.classic.{game}." for game in _OPEN_GAMES)
        )
        # A cache on the method would keep every copy that was ever asked.
        self._spaces = None
        if hasattr(env.action_space, "cache_info"):
            with suppress(Exception):
                self._spaces = {agent: env.action_space(agent) for agent in self._agents}
        with suppress(Exception):
            self.first_action = int(env.action_space(self._agents[0]).start)
        self._has_reference = bool(supply.take("players"))
        self._removes_players = "_was_dead_step" in names_in(type(env), "step")
        #: Whether a rehearsal ended wrongly. Only then is the end of every game played out, since that takes a copy.
        self._ends_wrongly = False
        self.methods = {
            "get_initial_state": "reset",
            "get_legal_actions": "observe",
            "get_observations": "observe",
        }
        with suppress(Exception), scripted(Tape()):
            env.reset()
            if any(self._owed(env)):
                self.doubts["rewards"] = "reset gives rewards, and only those of moves were counted."

    def own_players(self) -> list[Any]:
        return self._agents

    def reset(self, env: Any) -> None:
        env.reset()
        if self._removes_players and env.agents is env.possible_agents:
            raise ValueError(
                "agents is the very list possible_agents, which the end of a game empties. Copy it"
            )

    def step(self, env: Any, action: Any, seen: Any) -> tuple[Any, Any, bool]:
        owed, mover = self._owed(env), self.mover(env)
        env.step(action)
        rewards = [env.rewards.get(agent, 0) for agent in self._agents]
        for seat, now in enumerate(self._owed(env)):
            if self._has_reference and (rewards[seat] or now) and self._agents[seat] not in env.agents:
                raise ValueError(
                    "a player who is owed a reward is no longer among the agents, so last() never reports it. "
                    "Leave them there until their step(None)"
                )
            if abs(now - rewards[seat] - (0 if seat == mover else owed[seat])) > TOLERANCE:
                raise ValueError(
                    "last() does not report what a player has gained since their last move. In step, set the "
                    "mover's _cumulative_rewards to 0, and then call _accumulate_rewards()"
                )
        over = all(self._is_out(env, agent) for agent in env.agents)
        while not over and self._is_out(env, env.agent_selection):
            owed = self._owed(env)
            env.step(None)
            # What that step adds or wipes is what players are told.
            for seat, now in enumerate(self._owed(env)):
                rewards[seat] += now - owed[seat] if self._agents[seat] in env.agents else 0
        if over and self._ends_wrongly and (fault := self._fault_of_end(env)):
            raise ValueError(fault)
        return None, rewards, over

    def notice_end(self, env: Any) -> None:
        if not self._owed(env):
            self._doubt_the_loop("cannot start, since last() needs _cumulative_rewards")
            return
        try:
            self._ends_wrongly |= bool(self._fault_of_end(env))
        except Exception:
            self._doubt_the_loop("cannot finish a game, since step(None) fails after the end")

    def _doubt_the_loop(self, obstacle: str) -> None:
        """A doubt about a reference would count against the module, and nobody will run a reference in that loop."""
        told = f"PettingZoo's usual loop {obstacle}."
        if self._has_reference:
            self.doubts["coverage"] = told
        else:
            self.notes[:] = [told]

    def leave(self, env: Any) -> None:
        with suppress(Exception):  # a loop that cannot finish is told of elsewhere
            for _ in env.agents[:]:
                env.step(None)

    def audit_end(self, env: Any) -> None:
        self.notice_end(env)
        if self._ends_wrongly and (fault := self._fault_of_end(env)):
            raise ValueError(fault)

    def _fault_of_end(self, env: Any) -> str:
        """PettingZoo's loop tells each player their reward through `last`, and has `step(None)` remove them."""
        owed, copy = self._owed(env), clone(env)
        for _ in env.agents:
            seat = self.mover(copy)
            if abs((told := copy.last()[1]) - owed[seat]) > TOLERANCE:
                return f"after the end, last() reports {told} to a player who is owed {owed[seat]}"
            copy.step(None)
            if self._agents[seat] in copy.agents:
                raise ValueError("step(None) does not remove a player whose game is over")
        return ""

    def _owed(self, env: Any) -> list[Any]:
        """The reward that `last` would report to each player, if the class keeps those."""
        if not hasattr(env, "_cumulative_rewards"):
            return []
        return [env._cumulative_rewards.get(agent, 0) for agent in self._agents]

    def _is_out(self, env: Any, agent: Any) -> bool:
        return bool(env.terminations[agent] or env.truncations[agent])

    def mover(self, env: Any) -> int:
        return self._agents.index(env.agent_selection)

    def actions(self, env: Any, seen: Any) -> list[Any]:
        agent = env.agent_selection
        for source in (env.observe(agent), env.infos.get(agent)):
            if isinstance(source, Mapping) and "action_mask" in source:
                return self.allowed(source["action_mask"])
        return actions_in(self._space(env))

    def _space(self, env: Any) -> Any:
        return self._spaces[env.agent_selection] if self._spaces else env.action_space(env.agent_selection)

    def customs(self) -> Supplies:
        return Supplies(seats=tuple(text_of(agent).casefold() for agent in self._agents))

    def audit(self, env: Any, seen: Any, actions: list[Any]) -> None:
        with suppress(AttributeError, KeyError), warnings.catch_warnings(action="ignore"):  # it may have none
            self.look_up(self._space(env), actions)
        self._audit_last(env)
        info = env.infos.get(env.agent_selection)
        has_mask = isinstance(info, Mapping) and "action_mask" in info
        if has_mask and (allowed := self.allowed(info["action_mask"])) != actions:
            raise ValueError(f"the action_mask in infos allows {allowed}, and not {actions}")

    def _audit_last(self, env: Any) -> None:
        """A `last` of the class's own must report what PettingZoo's does."""
        *_, usual = overrides = [vars(base)["last"] for base in type(env).__mro__ if "last" in vars(base)]
        if overrides[1:] and self._owed(env):
            got, expected = plain(env.last()[:4]), plain(usual(env)[:4])
            if got != expected:
                raise ValueError(f"last() gives {brief(got)}, where the object holds {brief(expected)}")

    def sights(self, env: Any, seen: Any, mover: int) -> list[Any]:
        return [env.observe(agent) if self.observes and mover >= 0 else None for agent in self._agents]


def _make(name: str) -> Any:
    """The environment without its wrappers. Its name may be written as in "classic/go-v6" or in "classic.go_v6"."""
    import pettingzoo

    head, bracket, rest = name.partition("(")
    _, arguments, keywords = read_call(f"environment{bracket}{rest}")
    family, _, game = head.strip().replace(".", "/").rpartition("/")
    if (wanted := f"{family or 'classic'}/{game}".replace("_v", "-v")) not in pettingzoo.aec_registry:
        classics = ", ".join(each for each in pettingzoo.aec_registry if each.startswith("classic/"))
        raise SetupError(f"PettingZoo has no such environment. Its classic ones are {classics}")
    if arguments:
        raise SetupError("it takes only keywords, as in classic/go-v6(board_size=5)")
    keywords.pop("render_mode", None)
    return pettingzoo.make("aec", wanted, **keywords).unwrapped


def _named(name: str, guard: Guard, hidden: bool | None) -> Rules:
    if not find_spec("pettingzoo"):
        raise SetupError(
            f"{name} needs PettingZoo, which is not installed: pip install 'pettingzoo[classic]'"
        )
    return installed(name, _TurnBased, partial(_make, name.removeprefix(PETTINGZOO)), guard, hidden)


DIALECTS = [
    NamedDialect(spec=lambda name: name if name.startswith(PETTINGZOO) else None, rules=_named),
    environment_dialect(
        _TurnBased,
        called="a PettingZoo environment",
        looks_for="the base pettingzoo.AECEnv",
        fits=lambda kind: (
            has_base(kind, "AECEnv", "pettingzoo") or has_base(kind, "ParallelEnv", "pettingzoo")
        ),
        rank=3,
    ),
]
