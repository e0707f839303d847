"""Objects whose `step` gives an observation, a reward and whether the game is over, as Gymnasium's do."""

import inspect
import operator
from collections.abc import Mapping
from contextlib import suppress
from enum import Enum
from typing import Any

import numpy as np

from cwm.contract.cloning import clone
from cwm.contract.rules import text_of
from cwm.contract.terms import Supplies
from cwm.contract.values import brief, in_natural_order, plain
from cwm.dialects.common.interface import Interface, Rehearsed, Supply, Unfit, actions_in
from cwm.loader.generators import scripted
from cwm.loader.tape import Tape
from cwm.loader.trying import is_refusal, look_alike, tried

LISTERS = tuple(
    f"{prefix}{word}_{things}"
    for word in ("valid", "legal", "available", "possible")
    for prefix in ("", "get_")
    for things in ("moves", "actions")
)
_MASKS = ("action_masks", "action_mask", "get_action_mask", "valid_action_mask", "legal_action_mask")
_MOVERS = (
    *(
        "current_player",
        "current_player_id",
        "current_player_idx",
        "current_player_index",
        "get_current_player",
    ),
    *("active_player", "to_play", "to_move", "cur_player", "player_to_move", "whose_turn"),
)
#: These name the mover only if they take two values in turn.
_PERHAPS_MOVERS = ("turn", "current_turn", "player_turn", "player", "current", "side")
#: What gg-bench's environments give for an illegal move, and some of them for every move that does not end the game.
_PENALTY = -10.0
#: The masks that are no attributes.
_IN_INFO, _IN_SIGHT = "the action_mask in info", "the action_mask in the observation"


class Stepping(Interface):
    def __init__(self, env: Any, supply: Supply) -> None:
        super().__init__(env, supply)
        self._mask_is_in_info = False
        has = {*dir(env), *dir(self.started(env))}
        self._mover = next(filter(has.__contains__, _MOVERS), None)
        self._lister = next(
            (name for name in (*LISTERS, *_MASKS) if name in has and _arity(env, name) is not None), ""
        )
        self._lists_for_player, self._is_mask = (
            bool(self._lister and _arity(env, self._lister)),
            self._lister in _MASKS,
        )
        self._mask_is_in_info = _has_mask_in_info(env) and not self._is_advice(env, supply)
        self._other_masks = self._agreeing_masks(env, has)
        if self._lister:
            self._mask_is_in_info = _IN_INFO in self._other_masks
        self._candidates = [] if self._lister or self._mask_is_in_info else self._all_actions(env, supply)
        #: The values of the mover, in the order of their seats.
        self._seats: list[Any] = []
        self._seat_names: tuple[str, ...] = ()
        #: The keys of a dict of rewards, in the order of their seats.
        self._payees: list[Any] = []
        #: The rewards with which it ends a game at an illegal move.
        self._penalties = [_PENALTY]
        self._tries = self._pays_first = self._charges_moves = False
        self.methods = {"get_initial_state": "reset", "get_legal_actions": self._lister or "step"}

    def started(self, env: Any) -> Any:
        """The object after a reset, if that works, since it may only then have all its attributes."""
        try:
            with scripted(Tape()):
                self.reset(env)
        except Exception:
            pass
        return env

    def _is_advice(self, env: Any, supply: Supply) -> bool:
        """Whether a mask in `info` only hints, as that of Gymnasium's taxi does."""
        if self._mover or self._lister:
            return False
        is_installed = any(base.__module__.startswith("gymnasium.envs.") for base in type(env).__mro__)
        return is_installed or bool(supply.take("offers_all"))

    def _agreeing_masks(self, env: Any, has: set[str]) -> list[str]:
        """The masks that at the start allow just the legal actions, other than the one that those come from."""
        masks = [name for name in _MASKS if name in has and name != self._lister]
        if self._lister or self._mask_is_in_info:
            masks += [_IN_SIGHT, _IN_INFO] if self._lister else [_IN_SIGHT]
        agreeing = []
        for mask in masks:
            with suppress(Exception), scripted(Tape()):
                seen = self.reset(env)
                if _allowed(env, seen, mask) == sorted(self.actions(env, seen)):
                    agreeing.append(mask)
        return agreeing

    def _all_actions(self, env: Any, supply: Supply) -> list[Any]:
        space = next(
            (getattr(env, name) for name in ("action_space", "actions", "ACTIONS") if hasattr(env, name)),
            None,
        )
        if space is not None and not callable(space):
            return (
                list(space)
                if isinstance(space, Mapping)
                else list(range(space))
                if type(space) is int
                else actions_in(space)
            )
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
            env._allowed = np.flatnonzero(given[1]["action_mask"]).tolist()
        return given[0] if type(given) is tuple and len(given) == 2 and isinstance(given[1], dict) else given

    def step(self, env: Any, action: Any, seen: Any) -> tuple[Any, Any, bool]:
        given = env.step(action)
        if not isinstance(given, tuple) or not 3 <= len(given) <= 5 or _ends_before_it_pays(given):
            raise _OtherAnswer(f"step gives {brief(plain(given), 60)}, and not (observation, reward, done)")
        over = bool(given[2] or (len(given) == 5 and given[3]))
        if self._mask_is_in_info and not over:
            env._allowed = np.flatnonzero(given[-1]["action_mask"]).tolist()
        return given[0], given[1], over

    def mover(self, env: Any) -> int:
        if self.players == 1:
            return 0
        if (player := self._player(env)) not in self._seats:
            raise ValueError(f"{self._mover} is {player!r}, which is none of the players {self._seats}")
        return self._seats.index(player)

    def _player(self, env: Any) -> Any:
        assert self._mover
        player = getattr(env, self._mover)
        return player() if callable(player) else player

    def actions(self, env: Any, seen: Any) -> list[Any]:
        if self._lister:
            given = getattr(env, self._lister)
            if callable(given):
                given = given(self._player(env)) if self._lists_for_player else given()
            return np.flatnonzero(given).tolist() if self._is_mask else [_simple(action) for action in given]
        if self._mask_is_in_info:
            return list(env._allowed)
        if isinstance(seen, dict) and "action_mask" in seen:
            return list(np.flatnonzero(seen["action_mask"]).tolist())
        return [
            action for action in self._candidates if not self._tries or self._is_accepted(env, action, seen)
        ]

    def customs(self) -> Supplies:
        return Supplies(seats=self._seat_names, pays_mover=self.rewards == "total" and not self._pays_first)

    def audit(self, env: Any, seen: Any, actions: list[Any]) -> None:
        for mask in self._other_masks:
            if (allowed := _allowed(env, seen, mask)) not in (None, sorted(actions)):
                raise ValueError(f"{mask} allows {allowed}, but the legal actions are {actions}")

    def _is_accepted(self, env: Any, action: Any, seen: Any) -> bool:
        """A move is refused by an exception of the class's own; or among several players, by not being made."""
        try:
            answer = tried(self.step, copy := clone(env), action, seen)
        except Exception:
            return True
        if answer is None:
            return False
        after, reward, over = answer
        if self.players == 1 or not look_alike(after, seen):
            return True
        if not over:
            return bool(self._player(copy) != self._player(env))
        return not isinstance(reward, int | float | np.generic) or float(reward) not in self._penalties

    def payments(self, reward: Any, mover: int, over: bool) -> list[float]:
        if isinstance(reward, dict):
            for key in reward:
                if key not in self._payees:
                    raise ValueError(f"a reward goes to {key!r}, which is none of the players {self._payees}")
            return [float(reward.get(key, 0)) for key in self._payees]
        if isinstance(reward, (list, tuple)) or (self.players > 1 and isinstance(reward, np.ndarray)):
            return [float(each) for each in reward]
        if self.players == 1:
            return [float(reward)]
        paid = (
            0.0
            if reward is None or (self._charges_moves and reward == _PENALTY and not over)
            else float(reward)
        )
        payee = 0 if self._pays_first else mover
        return [paid if seat == payee else 0.0 - paid / (self.players - 1) for seat in range(self.players)]

    def sights(self, env: Any, seen: Any, mover: int) -> list[Any]:
        return (
            [seen] if self.players == 1 else [seen if seat == mover else None for seat in range(self.players)]
        )

    def learn(self, games: list[list[Rehearsed]], supply: Supply) -> None:
        steps = [step for game in games for step in game]
        answers = [step.answer for step in steps if isinstance(step.answer, tuple)]
        if not answers and (
            other := next((s.answer for s in steps if isinstance(s.answer, _OtherAnswer)), None)
        ):
            raise Unfit(f"is not in a shape that cwm knows: its {other}. A subclass can give that")
        self._learn_seats(games, supply)
        self._tries = self.players > 1 or any(is_refusal(step.answer) for step in steps)
        self.observes = any(seen is not None for seen, *_ in answers)
        self._learn_keys([reward for _, reward, _ in answers if isinstance(reward, dict)])
        if self.players > 1 and not any(isinstance(reward, list | dict) for _, reward, _ in answers):
            self.rewards = "total"
            self._learn_payee(games, supply)
            self._learn_charge([reward for _, reward, over in answers if not over])
        if self.players > 1 and self._candidates:
            self._learn_penalties(steps)

    def _learn_seats(self, games: list[list[Rehearsed]], supply: Supply) -> None:
        """Numbers go by their size. Names go as the reference seats them, or else in the order of their turns."""

        def values(name: str, turns: int | None = None) -> list[Any]:
            steps = (step for game in games for step in game[:turns])
            return list(dict.fromkeys(step.movers[name] for step in steps if name in step.movers))

        perhaps = next((name for name in _PERHAPS_MOVERS if len(values(name)) == 2), None)
        if not self._mover and perhaps and supply.take("players") != 1:
            self._mover = perhaps
        met = values(self._mover) if self._mover else []
        self.players = max(len(met), 1)
        if len(met) < 2 or not any(isinstance(value, bool | str | Enum) for value in met):
            self._seats = sorted(met, key=lambda value: (value < 0, value)) if len(met) > 1 else met
            return
        named = {text_of(value).casefold(): value for value in met}
        if sorted(order := supply.take("seats")) != sorted(named):
            order = sorted(named) if len(values(str(self._mover), 1)) > 1 else named
        self._seats = [named[name] for name in order]
        self._seat_names = tuple(order)

    def _learn_payee(self, games: list[list[Rehearsed]], supply: Supply) -> None:
        """A reward is the mover's, unless one player ends games only with gains, and the other with losses.

        Even then it is, if the reference's is.
        """
        ends = [game[-1] for game in games if game and isinstance(game[-1].answer, tuple)]
        signs = {
            (end.movers.get(str(self._mover)), end.answer[1] > 0)
            for end in ends
            if end.answer[1] and end.answer[2]
        }
        is_one_sided = len(signs) == 2 and all(map(operator.ne, *signs))
        if is_one_sided and self.players == 2 and self._lister and not supply.take("pays_mover"):
            self._pays_first = True
            self.doubts["rewards"] = "Its rewards were read as the first player's, and not as the mover's."

    def _learn_keys(self, rewards: list[dict[Any, Any]]) -> None:
        """A key is a player, or has one's name in it; or else the keys are numbered, as "player_0" is."""
        keys = list(dict.fromkeys(key for reward in rewards for key in reward))
        names = [text_of(seat).casefold() for seat in self._seats]
        named = [[key for key in keys if name in text_of(key).casefold()] for name in names]
        if self._seats and (not keys or all(key in plain(self._seats) for key in keys)):
            self._payees = list(self._seats)
        elif self._seat_names and all(len(each) == 1 for each in named):
            self._payees = [each[0] for each in named]
        else:
            self._payees = in_natural_order(keys)
            if len(keys) > 1 and not all(any(map(str.isdigit, text_of(key))) for key in keys):
                self._payees = keys
                self.doubts["rewards"] = f"Its rewards were read as the players' in the order {brief(keys)}."

    def _learn_charge(self, rewards: list[Any]) -> None:
        self._charges_moves = bool(rewards) and rewards.count(_PENALTY) > len(rewards) / 2
        if self._charges_moves:
            self.notes.append("The -10 that it gives for each move is read as no payoff, as in gg-bench.")

    def _learn_penalties(self, steps: list[Rehearsed]) -> None:
        """A loss that changes nothing may be a move, as a fold is. It refuses one if the action is made elsewhere."""
        made = [step.action for step in steps if isinstance(step.answer, tuple) and not step.is_idle]
        ends = (step.answer for step in steps if step.is_idle and step.action in made)
        losses = {
            float(paid) for _, paid, over in ends if over and isinstance(paid, int | float) and paid < 0
        }
        if guessed := sorted(losses - {_PENALTY}):
            self._penalties += guessed
            self.doubts["coverage"] = (
                f"It lists no actions, and one that ends the game with {guessed[0]:g} and changes nothing "
                "was taken as illegal."
            )

    def movers(self, env: Any) -> dict[str, Any]:
        names = [self._mover] if self._mover else [name for name in _PERHAPS_MOVERS if hasattr(env, name)]
        players = {name: self._player(env) if self._mover else getattr(env, name) for name in names}
        return {
            name: player
            for name, player in players.items()
            if isinstance(player, int | str | np.integer | Enum)
        }


class _OtherAnswer(TypeError):
    pass


def _ends_before_it_pays(given: Any) -> bool:
    """Whether it is in another order, as `(board, is_over, winner)` is."""
    return isinstance(given[1], bool | np.bool_) and not isinstance(given[2], bool | np.bool_)


def _has_mask_in_info(env: Any) -> bool:
    with suppress(Exception), scripted(Tape()):
        return "action_mask" in env.reset()[1]
    return False


def _allowed(env: Any, seen: Any, mask: str) -> list[int] | None:
    """None for a mask in an observation that is not to hand."""
    if mask == _IN_INFO:
        return list(env._allowed)
    if mask == _IN_SIGHT and seen is None:
        return None
    given = seen["action_mask"] if mask == _IN_SIGHT else getattr(env, mask)
    return list(np.flatnonzero(given() if callable(given) else given).tolist())


def _arity(env: Any, name: str) -> int | None:
    """0 for an attribute or a method that takes nothing, 1 for one that takes a player, and None for any other."""
    if not inspect.isfunction(method := inspect.getattr_static(env, name)):
        return 0
    required = method.__code__.co_varnames[1 : method.__code__.co_argcount - len(method.__defaults__ or ())]
    return len(required) if not required or (len(required) == 1 and "player" in required[0]) else None


def _simple(action: Any) -> Any:
    if isinstance(action, np.integer):
        return int(action)
    return (
        tuple([int(part) if isinstance(part, np.integer) else part for part in action])
        if isinstance(action, (list, np.ndarray))
        else action
    )
