"""An environment of TextArena (Guertler and others, 2025). It lists no actions, so candidates are tried on a copy."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, product
from typing import Any

from cwm.contract.cloning import clone
from cwm.dialects.common.environments import environment_dialect
from cwm.dialects.common.interface import Interface, Supply, Unfit
from cwm.loader.generators import scripted
from cwm.loader.tape import Tape

_BRACKETED = re.compile(r"\[[^\[\]\n,]{1,30}\]")
_MOST_CANDIDATES = 150


class _Arena(Interface):
    compiles = False  # a move is tried by replacing a method
    observes_prose = True

    def __init__(self, env: Any, supply: Supply) -> None:
        super().__init__(env, supply)
        self.players, prompt = 2, list[str]()
        for players in (2, 1, 3, 4, 5, 6):
            with suppress(Exception), scripted(Tape()):
                env.reset(num_players=players)
                self.players, prompt = players, _messages(env)
                break
        self._supplied = list(supply.take("actions"))
        self._candidates = self._supplied or list(
            islice(dict.fromkeys(_like_examples(prompt)), _MOST_CANDIDATES)
        )
        if prompt and not (self._candidates and hasattr(getattr(env, "state", None), "set_invalid_move")):
            raise Unfit(
                "does not show what its actions are. Its prompt was searched for examples such as [3], and its state "
                "for set_invalid_move. Name a game to take the actions from with --game"
            )
        whose = "that the game lists" if self._supplied else "like those in its messages"
        self.doubts["coverage"] = f"It lists no actions, so only those {whose} were tried."
        self.methods = {"get_initial_state": "reset"}

    def reset(self, env: Any) -> Any:
        env.reset(num_players=self.players)
        return _messages(env)

    def step(self, env: Any, action: Any, seen: Any) -> tuple[Any, Any, bool]:
        if not env.step(_reply(action))[0]:
            return _messages(env), [0] * self.players, False
        closing = env.close()
        rewards = closing[0] if isinstance(closing, tuple) else closing
        return None, [rewards[player] for player in range(self.players)], True

    def mover(self, env: Any) -> int:
        return int(env.state.current_player_id)

    def actions(self, env: Any, seen: Any) -> list[Any]:
        offered = (
            []
            if self._supplied
            else [found for message in seen or () for found in _BRACKETED.findall(message)]
        )
        return [
            action for action in dict.fromkeys([*self._candidates, *offered]) if _is_accepted(env, action)
        ]


def _is_accepted(env: Any, action: Any) -> bool:
    """A move that raises counts as accepted, so that the checks meet the error."""
    copy, complaints = clone(env), []
    copy.state.set_invalid_move = lambda *why, **named: complaints.append(why)
    with suppress(Exception), scripted(Tape()):
        copy.step(_reply(action))
    return not complaints


def _reply(action: Any) -> str:
    return text if "[" in (text := str(action)) else f"[{text}]"


def _messages(env: Any) -> list[str]:
    """What the mover has been told since their last turn."""
    _, told = env.get_observation()
    return [told] if isinstance(told, str) else [str(message[1]) for message in told]


def _like_examples(prompt: list[str]) -> Iterator[str]:
    """Each example, and the same with other numbers."""
    text = "\n".join(prompt)
    yield from (examples := _BRACKETED.findall(text))
    largest = max((int(number) for number in re.findall(r"\b\d{1,2}\b", text)), default=9)
    for parts in dict.fromkeys(tuple(re.split(r"\d+", example)) for example in examples):
        numbers = range(min(max(largest, 9), int(_MOST_CANDIDATES ** (1 / max(len(parts) - 1, 1))) - 1) + 1)
        for chosen in product(numbers, repeat=len(parts) - 1):
            yield "".join(f"{part}{number}" for part, number in zip(parts, [*chosen, ""], strict=True))


def _fits(kind: type) -> bool:
    code = getattr(getattr(kind, "reset", None), "__code__", None)
    return (
        code is not None
        and "num_players" in code.co_varnames[: code.co_argcount]
        and hasattr(kind, "get_observation")
    )


DIALECTS = [
    environment_dialect(
        _Arena,
        called="a TextArena environment",
        looks_for="reset(num_players), step(text) and get_observation()",
        fits=_fits,
        rank=3,
    )
]
