"""Who is to move in an object that is stepped, and who is paid. No class declares that, so it is learnt from games."""

import operator
import re
from collections.abc import Mapping
from contextlib import suppress
from enum import Enum, IntEnum
from typing import Any

import numpy as np

from cwm.contract.rules import text_of
from cwm.contract.values import attributes, brief, in_natural_order, plain
from cwm.dialects.common.interface import Rehearsed, Supply, Unfit

MOVERS = (
    *("current_player", "current_player_id", "current_player_idx", "current_player_index"),
    *("get_current_player", "active_player", "to_play", "to_move", "cur_player", "player_to_move"),
    "whose_turn",
)
#: These name the mover only if they take two values in turn.
_PERHAPS_MOVERS = (
    *("turn", "current_turn", "player_turn", "player", "current", "side"),
    *(
        f"{prefix}{player}_{suffix}"
        for prefix in ("", "is_")
        for player in ("player1", "player_1", "p1", "white", "black", "red", "x")
        for suffix in ("turn", "to_move")
    ),
)
NAME_THE_MOVER = "Give it a current_player, as an attribute or a property"
#: What gg-bench's environments give for an illegal move, and some of them for every move that does not end the game.
PENALTY = -10.0
_MOST_PLAYERS = 12
_SIGNS = ["1", "-1"]
_COUNTING = ("abcdef", ("one", "two", "three", "four"), ("first", "second", "third", "fourth"))

_Games = list[list[Rehearsed]]
_Player = int | str | np.integer | Enum


def movers_among(env: Any, attributes: set[str]) -> list[str]:
    """Those that name the mover. One that holds a player as an object does not, and needs another beside it."""
    names = [name for name in MOVERS if name in attributes]
    objects = []
    for name in names:
        with suppress(Exception):
            objects += [name] * (not isinstance(_read(env, name), _Player | None))
    if names and names == objects:
        raise Unfit(f"has an object as its {names[0]}. Give it a current_player_idx, with the mover's number")
    return [name for name in names if name not in objects]


class Seating:
    def __init__(self, env: Any, attribute: str | None) -> None:
        #: The attribute or method that names the mover.
        self.attribute = attribute
        #: Where the object has no such name itself, the attribute that holds a dict or an object which has.
        self._holder = None if attribute else _holder_in(env)
        if self._holder:
            self.attribute = next((name for name in MOVERS if name in self._fields(env)), None)
        self.players = 1
        #: The values of the mover, in the order of their seats; and their names, unless they are numbers.
        self.seats: list[Any] = []
        self.names: tuple[str, ...] = ()
        #: By seat, the key in a dict of rewards, and the place in a list where players have names.
        self._keys: list[Any] = []
        self._places: list[int] = []
        #: Whether a reward is one number for several players, and whose seat it is for if not the mover's.
        self.pays_once = False
        self.payee: int | None = None
        self.charges_moves = False
        #: What was only guessed about seats or rewards.
        self.doubt: str | None = None
        self._rosters = _rosters_of(env)

    def player(self, env: Any) -> Any:
        assert self.attribute
        if self._holder is None:
            return _read(env, self.attribute)
        holder = getattr(env, self._holder)
        return holder[self.attribute] if isinstance(holder, dict) else _read(holder, self.attribute)

    def _fields(self, env: Any) -> Mapping[Any, Any]:
        return _fields_of(getattr(env, self._holder) if self._holder else env)

    def mover(self, env: Any) -> int:
        if self.players == 1:
            return 0
        if (player := self.player(env)) not in self.seats:
            raise ValueError(f"{self.attribute} is {player!r}, which is none of the players {self.seats}")
        return self.seats.index(player)

    def payments(self, reward: Any, mover: int, over: bool) -> list[float]:
        if isinstance(reward, dict):
            for key in reward:
                if key not in self._keys:
                    raise ValueError(f"a reward goes to {key!r}, which is none of the players {self._keys}")
            return [float(reward.get(key, 0)) for key in self._keys]
        if isinstance(reward, (list, tuple)) or (self.players > 1 and isinstance(reward, np.ndarray)):
            each = [float(part) for part in reward]
            return [each[place] for place in self._places] if self._places else each
        if self.players == 1:
            return [float(reward)]
        is_nothing = reward is None or (self.charges_moves and reward == PENALTY and not over)
        paid, payee = 0.0 if is_nothing else float(reward), mover if self.payee is None else self.payee
        return [paid if seat == payee else 0.0 - paid / (self.players - 1) for seat in range(self.players)]

    def movers(self, env: Any) -> dict[str, Any]:
        """As an Interface gives them."""
        if self.attribute:
            players: Mapping[str, Any] = {self.attribute: self.player(env)}
        else:
            players = self._fields(env)
        return {name: each for name, each in players.items() if isinstance(each, _Player)}

    def learn(self, games: _Games, supply: Supply, *, lists_actions: bool) -> None:
        self._learn_seats(games, supply)
        answers = [step.answer for game in games for step in game if isinstance(step.answer, tuple)]
        rewards = [reward for _, reward, _ in answers]
        self._learn_keys(list({key: 0 for reward in rewards if isinstance(reward, dict) for key in reward}))
        if self.names and any(isinstance(reward, list) for reward in rewards):
            self._learn_places(games)
        self.pays_once = self.players > 1 and not any(isinstance(reward, list | dict) for reward in rewards)
        if self.pays_once:
            early = [reward for _, reward, over in answers if not over]
            self.charges_moves = early.count(PENALTY) > len(early) / 2
        if self.pays_once and self.players == 2 and lists_actions:
            self._learn_payee(games, supply)

    def _values(self, games: _Games, name: str | None, turns: int | None = None) -> list[Any]:
        """Those of an attribute, in the order in which they are met."""
        steps = (step for game in games for step in game[:turns])
        return list(dict.fromkeys(step.movers[name] for step in steps if name and name in step.movers))

    def _own_order(self, games: _Games) -> list[str] | None:
        """The players' names by the numbers in them; or in the order of their turns, unless chance picks who starts."""
        names = [_name(value) for value in self._values(games, self.attribute)]
        has_one_start = len(self._values(games, self.attribute, 1)) == 1
        if sorted(names) == sorted(_SIGNS):
            return names if has_one_start else _SIGNS
        if all(re.search(r"\d", name) for name in names):
            return in_natural_order(names)
        return names if has_one_start else None

    def _learn_seats(self, games: _Games, supply: Supply) -> None:
        """Numbers go by their size. Names and signs go as the reference seats them, or else by their turns."""
        perhaps = next((name for name in _PERHAPS_MOVERS if len(self._values(games, name)) == 2), None)
        if not self.attribute and perhaps and supply.take("players") != 1:
            self.attribute = perhaps
        met = self._values(games, self.attribute)
        self.players = max(len(met), 1)
        if len(met) < 2 and (players := supply.take("players")) > 1:
            self._keep_turn(games, players)
            return
        named = {_name(value): value for value in met}
        is_seated = len(met) > 1 and _are_names(met) and sorted(supply.take("seats")) == sorted(named)
        if len(met) < 2 or not _are_names(met) or (_are_numbered(met) and not is_seated):
            self.seats = sorted(met, key=lambda value: (value < 0, value)) if len(met) > 1 else met
            self._add_unmet(games)
            return
        order = supply.take("seats")
        if not is_seated:
            order = self._own_order(games) or sorted(named)
            if (
                listed := self._listed_order(named, is_trusted=not supply.take("players"))
            ) and listed != order:
                self.doubt = (
                    f"Its players were seated as {order}, by their turns, though their own order is {listed}."
                )
        self.seats, self.names = [named[name] for name in order], tuple(order)

    def _listed_order(self, named: dict[str, Any], *, is_trusted: bool) -> list[str] | None:
        """The order that the class gives its players apart from their turns; or in a module, that of their names."""
        player = next(iter(named.values()))
        orders = self._rosters + ([] if is_trusted else [_SIGNS, _in_counting_order(list(named))])
        if isinstance(player, Enum):
            orders.append([name for name in map(_name, type(player)) if name in named])
        if re.match(r"(is_)?(player_?|p)1_", self.attribute or ""):
            orders.append(["true", "false"])
        return next((order for order in orders if sorted(order) == sorted(named)), None)

    def has_other_mover(self, env: Any) -> bool:
        """Whether a class that was read as a game for one hands the turn on after all."""
        return self.players == 1 and bool(self.seats) and self.player(env) not in self.seats

    def _keep_turn(self, games: _Games, players: int) -> None:
        """Where the turn never passed, the class still gets the game's seats, so that the checks show why."""
        stuck = (name for name in _PERHAPS_MOVERS if len(self._values(games, name)) == 1)
        if not (attribute := self.attribute or next(stuck, None)):
            raise Unfit(f"does not say who is to move, and the game is for {players}. {NAME_THE_MOVER}")
        self.attribute, self.players, self.seats = attribute, players, self._values(games, attribute)
        self._add_unmet(games)

    def _add_unmet(self, games: _Games) -> None:
        """Where players are numbered from 0 or 1, a list of rewards also counts those who seldom get a turn."""
        answers = (step.answer for game in games for step in game if isinstance(step.answer, tuple))
        paid = min((len(reward) for _, reward, _ in answers if isinstance(reward, list)), default=0)
        if paid > len(self.seats) > 0 and self.seats[0] in (0, 1):
            seats = list(range(self.seats[0], self.seats[0] + paid))
            if set(self.seats) < set(seats):
                self.seats, self.players = seats, paid

    def _learn_keys(self, keys: list[Any]) -> None:
        """A key is a player, or has one's name or number in it; or else the keys are numbered, as "player_0" is."""
        numbers = {key: re.findall(r"-?\d+", text_of(key)) for key in keys}
        matches = [
            [
                key
                for key in keys
                if (numbers[key] == [name] if name.lstrip("-").isdecimal() else name in _name(key))
            ]
            for name in map(_name, self.seats)
        ]
        if self.seats and all(key in plain(self.seats) for key in keys):
            self._keys = list(self.seats)
        elif self.players > 1 and all(len(match) == 1 for match in matches):
            self._keys = [key for [key] in matches]
        else:
            self._keys = in_natural_order(keys) if all(numbers.values()) else self._guessed(keys)

    def _learn_places(self, games: _Games) -> None:
        """A list is in the order in which the class lists its players, or else in that of their turns."""
        names = sorted(self.names)
        listed = next((roster for roster in self._rosters if sorted(roster) == names), None)
        order = listed or self._own_order(games) or self._guessed(names)
        self._places = [order.index(name) for name in self.names]

    def _guessed(self, order: list[Any]) -> list[Any]:
        if order[1:]:
            self.doubt = f"Its rewards were read as the players' in the order {brief(order)}."
        return order

    def _learn_payee(self, games: _Games, supply: Supply) -> None:
        """A reward is the mover's, unless one player ends games only with gains, and the other with losses.

        Even then it is, if the reference's is.
        """
        ends = [game[-1] for game in games if game and isinstance(game[-1].answer, tuple)]
        signs = {
            (end.movers.get(str(self.attribute)), end.answer[1] > 0)
            for end in ends
            if end.answer[1] and end.answer[2]
        }
        if len(signs) == 2 and all(map(operator.ne, *signs)) and not supply.take("pays_mover"):
            self.payee = self.seats.index(1) if sorted(self.names) == sorted(_SIGNS) else 0
            whose = "second" if self.payee else "first"
            self.doubt = f"Its rewards were read as the {whose} player's, and not as the mover's."


def _read(env: Any, name: str) -> Any:
    value = getattr(env, name)
    return value() if callable(value) else value


def _fields_of(holder: Any) -> Mapping[Any, Any]:
    """Those that name the mover, or may."""
    names = (*MOVERS, *_PERHAPS_MOVERS)
    if isinstance(holder, dict):
        return {name: holder[name] for name in names if name in holder}
    return {name: getattr(holder, name) for name in names if hasattr(holder, name)}


def _holder_in(env: Any) -> str | None:
    """As `state` is in `self.state["turn"]`, and `game` in `self.game.current_player`."""
    fields = {name: _fields_of(value) for name, value in attributes(env).items()}
    holders = [name for name in fields if any(isinstance(each, _Player) for each in fields[name].values())]
    return holders[0] if len(holders) == 1 and not _fields_of(env) else None


def _are_names(players: list[Any]) -> bool:
    return set(players) == {1, -1} or any(isinstance(each, bool | str | Enum) for each in players)


def _are_numbered(players: list[Any]) -> bool:
    """Whether they are members of an IntEnum that count from 0, as seats do."""
    return all(isinstance(each, IntEnum) for each in players) and sorted(players) == list(range(len(players)))


def _name(player: Any) -> str:
    return text_of(player).casefold()


def _in_counting_order(names: list[str]) -> list[str]:
    """Those of some names that count the players, as "player_a" and "player_b" do, or "first" and "second"."""
    words = {name: re.findall(r"[^\W_]+", name) for name in names}
    orders = (
        [name for word in row[: len(names)] for name in names if word in words[name]] for row in _COUNTING
    )
    return max(orders, key=len)


def _rosters_of(env: Any) -> list[list[str]]:
    """The attributes of an object or its class that may list its players, as lists of names."""
    values = (*attributes(env).values(), *vars(type(env)).values())
    short = (value for value in values if isinstance(value, list | tuple) and len(value) <= _MOST_PLAYERS)
    return [
        list(map(_name, each)) for each in short if all(isinstance(one, str | bool | Enum) for one in each)
    ]
