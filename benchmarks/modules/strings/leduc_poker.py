"""Leduc hold'em: six cards, two betting rounds, two raises a round."""
import copy
from typing import Any, Optional

CHANCE_PLAYER = -1
TERMINAL_PLAYER = -4
RANK_VALUE = {"J": 11, "Q": 12, "K": 13}
RAISE_SIZE = {1: 2, 2: 4}
MAX_RAISES = 2


def get_initial_state() -> dict[str, Any]:
    return {
        "deck": [rank + suit for rank in "JQK" for suit in "sh"],
        "hole": [None, None],
        "public": None,
        "pot": [1, 1],
        "round": 1,
        "raises": 0,
        "bets": {1: [], 2: []},
        "folded": None,
        "player": CHANCE_PLAYER,
    }


def get_current_player(state: dict[str, Any]) -> int:
    return state["player"]


def get_legal_actions(state: dict[str, Any]) -> list[str]:
    if state["player"] == TERMINAL_PLAYER:
        return []
    if state["player"] == CHANCE_PLAYER:
        return [f"deal_{card}" for card in state["deck"]]
    actions = ["Call"]
    if state["pot"][0] != state["pot"][1]:
        actions.insert(0, "Fold")
    if state["raises"] < MAX_RAISES:
        actions.append("Raise")
    return actions


def _deal(s: dict[str, Any], card: str) -> None:
    s["deck"].remove(card)
    if None in s["hole"]:
        s["hole"][s["hole"].index(None)] = card
    else:
        s["public"] = card
    if None not in s["hole"]:
        s["player"] = 0


def apply_action(state: dict[str, Any], action: str) -> dict[str, Any]:
    s = copy.deepcopy(state)
    me = s["player"]
    if me == CHANCE_PLAYER:
        _deal(s, action.removeprefix("deal_"))
        return s
    bets = s["bets"][s["round"]]
    bets.append(action)
    s["player"] = 1 - me
    if action == "Fold":
        s["folded"] = me
        s["player"] = TERMINAL_PLAYER
    elif action == "Raise":
        s["pot"][me] = max(s["pot"]) + RAISE_SIZE[s["round"]]
        s["raises"] += 1
    else:
        s["pot"][me] = max(s["pot"])
        if len(bets) >= 2:
            if s["round"] == 1:
                s.update(round=2, raises=0, player=CHANCE_PLAYER)
            else:
                s["player"] = TERMINAL_PLAYER
    return s


def _winner(state: dict[str, Any]) -> Optional[int]:
    if state["folded"] is not None:
        return 1 - state["folded"]
    first, second = [(card[0] == state["public"][0], RANK_VALUE[card[0]]) for card in state["hole"]]
    if first == second:
        return None
    return 0 if first > second else 1


def get_rewards(state: dict[str, Any]) -> list[float]:
    rewards = [0.0, 0.0]
    if state["player"] == TERMINAL_PLAYER:
        winner = _winner(state)
        if winner is not None:
            rewards[winner] = float(state["pot"][1 - winner])
            rewards[1 - winner] = -rewards[winner]
    return rewards


def get_observations(state: dict[str, Any]) -> list[dict[str, Any]]:
    return [
        {"hole": card, "public": state["public"], "pot": state["pot"][:], "bets": copy.deepcopy(state["bets"])}
        for card in state["hole"]
    ]


def get_player_name(player_id: int) -> str:
    return "chance" if player_id == CHANCE_PLAYER else f"P{player_id}"
