"""Objects whose `step` gives an observation, a reward and whether the game is over, as Gymnasium's do."""

import re
from collections.abc import Mapping
from contextlib import suppress
from enum import Enum, IntEnum
from inspect import signature
from itertools import pairwise
from typing import Any

import numpy as np

from cwm.contract.cloning import clone
from cwm.contract.snapshot import Snapshot
from cwm.contract.terms import Supplies
from cwm.contract.values import attributes, brief, in_natural_order, plain
from cwm.dialects.common.interface import Interface, Rehearsed, Supply, Unfit, actions_in
from cwm.dialects.common.methods import (
    arity,
    assigned_in,
    can_refuse,
    is_computed,
    names_in,
    required_by,
    texts_in,
)
from cwm.dialects.common.seating import MOVERS, PENALTY, Seating, movers_among
from cwm.loader.generators import scripted
from cwm.loader.tape import Tape
from cwm.loader.trying import holds_in_a_trial, is_refusal, look_alike

LISTERS = tuple(
    f"{prefix}{word}_{things}"
    for word in ("valid", "legal", "available", "possible")
    for prefix in ("", "get_")
    for things in ("moves", "actions")
)
_MASK = re.compile(r"(get_)?(valid_|legal_|actions?_|moves?_)+masks?")
_LOOKER = re.compile("obs|info|state")
_SPACES = ("action_space", "actions", "ACTIONS", "n_actions", "num_actions")
#: The masks that are no attributes.
_IN_INFO, _IN_SIGHT = "the action_mask in info", "the action_mask in the observation"


class Stepping(Interface):
    def __init__(self, env: Any, supply: Supply) -> None:
        super().__init__(env, supply)
        self._mask_is_in_info = self._mask_is_in_sight = False
        #: Whether an observation by itself looks like one with an `info`.
        self._sees_pairs = False
        self._declares_sights = getattr(env, "observation_space", None) is not None
        has = {*dir(env), *dir(self.started(env))}
        movers = movers_among(env, has)
        self._seating = Seating(env, next(iter(movers), None))
        listers = [name for name in LISTERS if name in has] + sorted(filter(_MASK.fullmatch, has), key=len)
        # A plain attribute beside a method is likelier to hold every action that there is.
        listers = [name for name in listers if is_computed(env, name)] or listers
        self._lister = next((name for name in listers if arity(env, name) is not None), "")
        self._lists_for_player = bool(self._lister and arity(env, self._lister))
        self._is_mask = "mask" in self._lister or self._lists_flags(env)
        first = getattr(getattr(env, "action_space", None), "start", 0)
        self.first_action = 0 if np.ndim(first) else int(first)
        #: Whether the actions that go by tuples here are its own lists, or its own arrays.
        self._gives_lists = self._gives_arrays = False
        #: Whether `step` takes the parts of such an action one by one, as in step(row, column).
        self._spreads = len(required_by(env, "step")) > 1
        #: Whether those that go by ints are members of an IntEnum.
        self._gives_members = False
        #: Whether they are NumPy's integers, where `step` could tell those from Python's.
        self._gives_numpys, self._asks_types = (
            False,
            bool({"isinstance", "type"} & names_in(type(env), "step")),
        )
        self._mask_is_in_info = _has_mask_in_info(env) and not self._is_advice(env, supply)
        #: The other ways in which it seems to name the mover or the legal actions, and the masks that must agree.
        self._echoes = [*movers[1:], *(name for name in listers if name != self._lister)]
        self._masks = self._binding_masks(env)
        self._mask_is_in_info &= not self._lister or _IN_INFO in self._masks
        self._candidates = [] if self._lister or self._mask_is_in_info else self._all_actions(env, supply)
        self.tries_moves = bool(self._candidates)
        self._borrows_actions = self.tries_moves and not _space_name(env)
        self._changing_space = _changing_space(env) if self._candidates else ""
        self._may_refuse = self.tries_moves and can_refuse(type(env), "step") and not _is_installed(env)
        is_read = self._mask_is_in_info or self._is_advice(env, supply)
        self._has_unread_mask = not is_read and "action_mask" in texts_in(type(env), "step")
        #: The rewards with which it ends a game at an illegal move.
        self._penalties = [PENALTY]
        self._tries = self._offers_all = self._gives_extra_turns = False
        self.methods = {"get_initial_state": "reset", "get_legal_actions": self._lister or "step"}

    def started(self, env: Any) -> Any:
        """The object after a reset, if that works, since it may only then have all its attributes."""
        try:
            with scripted(Tape()):
                self.reset(env)
        except Exception:
            pass
        return env

    def _listing(self, env: Any) -> Any:
        given = getattr(env, self._lister)
        if callable(given):
            return given(self._seating.player(env)) if self._lists_for_player else given()
        return given

    def _lists_flags(self, env: Any) -> bool:
        """Whether its list of actions is a mask, as alpha-zero-general's is."""
        with suppress(Exception), scripted(Tape()):
            return len(flags := list(self._listing(env))) > len(set(flags)) and set(flags) <= {0, 1}
        return False

    def _is_advice(self, env: Any, supply: Supply) -> bool:
        """Whether a mask in `info` only hints, as that of Gymnasium's taxi does."""
        is_alone = not (self._seating.attribute or self._lister)
        return is_alone and (_is_installed(env) or bool(supply.take("offers_all")))

    def _binding_masks(self, env: Any) -> list[str]:
        """The further masks that number actions alike: at the start they allow the legal ones, or more, or fewer."""
        masks = [name for name in self._echoes if "mask" in name]
        masks += [_IN_INFO] * bool(self._lister and self._mask_is_in_info)
        masks += [_IN_SIGHT] * bool(self._lister or self._mask_is_in_info)
        binding = []
        for name in masks:
            with suppress(Exception), scripted(Tape()):
                seen = self.reset(env)
                allowed, legal = set(self._echo(env, seen, name)), set(self.actions(env, seen))
                if allowed and (allowed <= legal or allowed >= legal):
                    binding.append(name)
                else:
                    self._doubt(name)
        self._echoes = [name for name in self._echoes if name not in binding]
        return binding

    def _echo(self, env: Any, seen: Any, name: str) -> Any:
        """What another way to name the mover or the legal actions gives."""
        if name == _IN_INFO:
            return list(env._allowed)
        given = seen["action_mask"] if name == _IN_SIGHT else getattr(env, name)
        if callable(given):
            given = given(self._seating.player(env)) if arity(env, name) else given()
        if name in MOVERS:
            return given
        return self.allowed(given) if "mask" in name else in_natural_order(map(_simple, given))

    def _doubt(self, echo: str) -> None:
        used = self._seating.attribute if echo in MOVERS else self._lister or "step"
        self.doubts["coverage"] = f"It was played by {used}. That differs from {echo}, which was not checked."

    def _all_actions(self, env: Any, supply: Supply) -> list[Any]:
        if space := _space_name(env):
            return _actions_of(getattr(env, space))
        if actions := supply.take("actions"):
            self.doubts["coverage"] = "It lists no actions, so only those that the game lists were tried."
            return list(actions)
        raise Unfit(
            f"does not say what its actions are. It was searched for action_space, {', '.join(LISTERS[:6])} and the "
            "like. Give it a method legal_actions(), or name a game to take them from with --game"
        )

    def reset(self, env: Any) -> Any:
        given = env.reset()
        if self._mask_is_in_info:
            env._allowed = self.allowed(given[1]["action_mask"])
        has_info = _ends_in_a_dict(given) and (not self._sees_pairs or _ends_in_a_dict(given[0]))
        return given[0] if has_info else given

    def step(self, env: Any, action: Any, seen: Any) -> tuple[Any, Any, bool]:
        if self._spreads and isinstance(action, tuple):
            given = env.step(*action)
        elif (self._gives_lists or self._gives_arrays) and isinstance(action, tuple):
            given = env.step(list(action) if self._gives_lists else np.array(action))
        elif self._gives_members and isinstance(action, int):
            given = env.step(self._member(env, action))
        elif self._gives_numpys and isinstance(action, int):
            given = env.step(np.int64(action))
        else:
            given = env.step(action)
        if not isinstance(given, tuple) or not 3 <= len(given) <= 5 or _ends_before_it_pays(given):
            raise _OtherAnswer(f"step gives {brief(plain(given), 60)}, and not (observation, reward, done)")
        over = bool(given[2] or (_may_truncate(given) and given[3]))
        if self._mask_is_in_info and not over:
            env._allowed = self.allowed(given[-1]["action_mask"])
        return given[0], given[1], over

    def _member(self, env: Any, action: int) -> Any:
        """From its own list, since an edited copy of the class has an enum of its own."""
        for member in self._listing(env):
            if member == action:
                return member
        return action

    def mover(self, env: Any) -> int:
        return self._seating.mover(env)

    def notice(self, env: Any) -> None:
        for action in self._listing(env) if self._lister and not self._is_mask else ():
            self._gives_lists |= isinstance(action, list)
            self._gives_numpys |= self._asks_types and isinstance(action, np.integer)
            self._gives_members |= isinstance(action, IntEnum)
            self._gives_arrays |= isinstance(action, np.ndarray)

    def movers(self, env: Any) -> dict[str, Any]:
        return self._seating.movers(env)

    def payments(self, reward: Any, mover: int, over: bool) -> list[float]:
        return self._seating.payments(reward, mover, over)

    def actions(self, env: Any, seen: Any) -> list[Any]:
        if self._lister:
            given = self._listing(env)
            return self.allowed(given) if self._is_mask else [_simple(action) for action in given]
        if self._mask_is_in_info:
            return list(env._allowed)
        if isinstance(seen, dict) and "action_mask" in seen:
            return self.allowed(seen["action_mask"])
        candidates = (
            _actions_of(getattr(env, self._changing_space)) if self._changing_space else self._candidates
        )
        return [action for action in candidates if not self._tries or self._is_accepted(env, action, seen)]

    def own_players(self) -> list[Any]:
        return self._seating.seats or super().own_players()

    def customs(self) -> Supplies:
        pays_mover = self._seating.pays_once and self._seating.payee is None
        return Supplies(
            seats=self._seating.names,
            pays_mover=pays_mover,
            offers_all=self._offers_all,
            charges_moves=self._seating.charges_moves,
        )

    def audit(self, env: Any, seen: Any, actions: list[Any]) -> None:
        """A mask must agree. A second method may mean something else, so a difference there is only a doubt."""
        self.look_up(getattr(env, "action_space", None), actions)
        if self._seating.has_other_mover(env):
            self.doubts["coverage"] = (
                f"It was read as a game for one, but its {self._seating.attribute} can change."
            )
        legal = in_natural_order(actions) if self._masks or self._echoes else actions
        for name in self._masks:
            if (name != _IN_SIGHT or seen is not None) and (allowed := self._echo(env, seen, name)) != legal:
                raise ValueError(f"{name} allows {allowed}, and not {legal}")
        for name in self._echoes:
            with suppress(Exception):
                if self._echo(env, seen, name) == (self._seating.player(env) if name in MOVERS else legal):
                    continue
            self._doubt(name)

    def _is_accepted(self, env: Any, action: Any, seen: Any) -> bool:
        """A move that crashes is accepted, so that the checks meet it."""
        try:
            return holds_in_a_trial(self._is_made, env, action, seen)
        except Exception:
            return True

    def _is_made(self, env: Any, action: Any, seen: Any) -> bool:
        """A move is refused by an exception of the class's own; or among several players, by not being made."""
        after, reward, over = self.step(copy := clone(env), action, seen)
        if self.players == 1 or not look_alike(after, seen):
            return True
        if not over:
            return bool(self._seating.player(copy) != self._seating.player(env))
        return not isinstance(reward, int | float | np.generic) or float(reward) not in self._penalties

    def recall(self, env: Any) -> Any:
        """Where actions are tried, a step that is refused shows it."""
        if self._mask_is_in_info or (self._mask_is_in_sight and not self._lister):
            masked = _masked_by(env, self.own_players()[self.mover(env)])
            if self._mask_is_in_info:
                env._allowed = self.allowed(masked["action_mask"])
            return None if self._mask_is_in_info else masked
        for action in self._candidates if self._tries and self.players > 1 else ():
            with suppress(Exception), scripted(Tape()):
                before = Snapshot([copy := clone(env)])
                seen, reward, over = self.step(copy, action, None)
                keeps_turn = not over and self._seating.player(copy) == self._seating.player(env)
                is_idle = keeps_turn and not (self._gives_extra_turns and before.changed())
                if is_idle or (over and reward in self._penalties):
                    return seen
        return None

    def sights(self, env: Any, seen: Any, mover: int) -> list[Any]:
        return (
            [seen] if self.players == 1 else [seen if seat == mover else None for seat in range(self.players)]
        )

    def learn(self, games: list[list[Rehearsed]], supply: Supply) -> None:
        steps = [step for game in games for step in game]
        answers = [step.answer for step in steps if isinstance(step.answer, tuple)]
        self._require_playable(steps)
        seating = self._seating
        seating.learn(games, supply, lists_actions=bool(self._lister))
        self.players, self.rewards = seating.players, "total" if seating.pays_once else None
        if seating.doubt:
            self.doubts["rewards"] = seating.doubt
        if seating.charges_moves:
            self.notes.append("The -10 that it gives for each move is read as no payoff, as in gg-bench.")
        self._sees_pairs = any(_ends_in_a_dict(seen) for seen, *_ in answers)
        self.observes = self._declares_sights or any(seen is not None for seen, *_ in answers)
        self._gives_extra_turns = any(
            step.movers == following.movers and isinstance(step.answer, tuple) and not step.is_idle
            for game in games
            for step, following in pairwise(game)
        )
        raises = any(is_refusal(step.answer) for step in steps)
        # Trying is slow. A lone player's class that refused nothing here is tried only if the game restricts actions.
        may_refuse = self._may_refuse and supply.take("players") and not supply.take("offers_all")
        self._tries = self.players > 1 or raises or bool(may_refuse)
        is_masked = self._mask_is_in_sight = any(
            isinstance(seen, dict) and "action_mask" in seen for seen, *_ in answers
        )
        if self._has_unread_mask and not is_masked:
            self._doubt(_IN_INFO)
        self._offers_all = self.tries_moves and not (self._tries or self._changing_space or is_masked)
        refused = (step for step in steps if self.players > 1 or is_refusal(step.answer))
        if self.tries_moves and not is_masked and any(step.is_unseen for step in refused):
            self.doubts["coverage"] = (
                "It lists no actions, and one that has an effect was taken as illegal, since it looks refused."
            )
        if self.players > 1 and self.tries_moves and not is_masked:
            self._learn_refusals([step for step in steps if isinstance(step.answer, tuple)], raises=raises)

    def _require_playable(self, steps: list[Rehearsed]) -> None:
        """That no step works is no fault of the rules, if it was handed what it does not take."""
        for step in steps:
            if not isinstance(step.action, int | str | tuple | Enum):
                kind = type(step.action).__name__
                raise Unfit(
                    f"has actions of the class {kind}. A subclass can make them ints, strings or tuples"
                )
        if not steps or any(isinstance(step.answer, tuple) for step in steps):
            return
        if other := next((step.answer for step in steps if isinstance(step.answer, _OtherAnswer)), None):
            raise Unfit(f"is not in a shape that cwm knows: its {other}. A subclass can give that")
        if self._spreads and not isinstance(steps[0].action, tuple):
            raise Unfit("has a step that takes more than an action. A subclass can give it the rest")
        if self._borrows_actions:
            raise Unfit(
                f"lists no actions, and its step fails on those of the game, such as {steps[0].action!r}: "
                f"{brief(steps[0].answer)}. Give it a method legal_actions()"
            )

    def _learn_refusals(self, steps: list[Rehearsed], *, raises: bool) -> None:
        """A loss that changes nothing may be a move, as a fold or a showdown is.

        It is taken for a refusal if the class has no other way to refuse, and the action is made elsewhere.
        """
        idle_ends = (step for step in steps if step.is_idle and step.answer[2])
        ends = [(step.action, paid) for step in idle_ends if isinstance(paid := step.answer[1], int | float)]
        made, showdowns = (
            [step.action for step in steps if not step.is_idle],
            [a for a, paid in ends if paid >= 0],
        )
        losses = sorted({float(paid) for action, paid in ends if action in made and action not in showdowns})
        if losses and not raises and PENALTY not in losses:
            self._penalties += losses
            self.doubts["coverage"] = (
                f"It lists no actions, and one that ends the game with {losses[0]:g} and changes nothing "
                "was taken as illegal."
            )


class _OtherAnswer(TypeError):
    pass


def _ends_before_it_pays(given: Any) -> bool:
    """Whether it is in another order, as `(board, is_over, winner)` is."""
    return isinstance(given[1], bool | np.bool_) and not isinstance(given[2], bool | np.bool_)


def _ends_in_a_dict(given: Any) -> bool:
    return type(given) is tuple and len(given) == 2 and isinstance(given[1], dict)


def _has_mask_in_info(env: Any) -> bool:
    with suppress(Exception), scripted(Tape()):
        return "action_mask" in env.reset()[1]
    return False


def _masked_by(env: Any, mover: Any) -> Any:
    """What a method such as `_get_obs` or `_get_info` gives, if that has the mask."""
    for name in filter(_LOOKER.search, dir(type(env))):
        with suppress(Exception), scripted(Tape()):
            method = getattr(clone(env), name)
            whose = [
                mover for parameter in signature(method).parameters if re.search("player|agent", parameter)
            ]
            if "action_mask" in (given := method(*whose)):
                return given
    raise Unfit("gives its action mask only from reset and step, so an object does not say what is legal")


def _may_truncate(given: Any) -> bool:
    """Whether its fourth value is Gymnasium's `truncated`, and not an `info`."""
    return len(given) == 5 or (len(given) == 4 and isinstance(given[3], bool | np.bool_))


def _is_installed(env: Any) -> bool:
    return any(base.__module__.startswith("gymnasium.envs.") for base in type(env).__mro__)


def _space_name(env: Any) -> str:
    name = next((name for name in _SPACES if hasattr(env, name)), "")
    return "" if not name or getattr(env, name) is None or callable(getattr(env, name)) else name


def _changing_space(env: Any) -> str:
    """The name of its space of actions, if a game may change that."""
    if not (name := _space_name(env)):
        return ""
    assigned = assigned_in(type(env), "step") | assigned_in(type(env), "reset")
    is_own_list = isinstance(attributes(env).get(name), list)
    is_resized = "n" in assigned and name in names_in(type(env), "step")
    return name if name in assigned or is_own_list or is_resized or is_computed(env, name) else ""


def _actions_of(space: Any) -> list[Any]:
    if type(space) is int:
        return list(range(space))
    return list(space) if isinstance(space, list | Mapping) else actions_in(space)


def _simple(action: Any) -> Any:
    if isinstance(action, (np.integer, IntEnum)):
        return int(action)
    return (
        tuple([int(part) if isinstance(part, np.integer) else part for part in action])
        if isinstance(action, (list, np.ndarray))
        else action
    )
