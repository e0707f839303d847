import copy
import random
from typing import Any, Dict, List

State = Dict[str, Any]
TERMINAL = -4
RANK = {"J": 0, "Q": 1, "K": 2}


def get_initial_state() -> State:
    """Leduc hold'em: ante 1, bets of 2 then 4, at most two raises a round."""
    deck = ["J", "J", "Q", "Q", "K", "K"]
    random.shuffle(deck)
    return {"hands": deck[:2], "deck": deck[2:], "board": None, "bets": [1, 1],
            "raises": 0, "acted": 0, "player": 0, "winner": None, "history": []}


def _showdown(state: State):
    strength = [RANK[c] + (10 if c == state["board"] else 0) for c in state["hands"]]
    if strength[0] != strength[1]:
        state["winner"] = strength.index(max(strength))
    state["player"] = TERMINAL


def apply_action(state: State, action: str) -> State:
    state = copy.deepcopy(state)
    p = state["player"]
    state["history"].append(action)
    state["acted"] += 1
    state["player"] = 1 - p
    if action == "fold":
        state["winner"] = 1 - p
        state["player"] = TERMINAL
    elif action == "raise":
        state["bets"][p] = state["bets"][1 - p] + (2 if state["board"] is None else 4)
        state["raises"] += 1
    else:
        state["bets"][p] = state["bets"][1 - p]
        if state["acted"] >= 2:
            if state["board"] is None:
                state.update(board=state["deck"].pop(0), raises=0, acted=0, player=0)
            else:
                _showdown(state)
    return state


def get_current_player(state: State) -> int:
    return state["player"]


def get_player_name(player_id: int) -> str:
    return "terminal" if player_id == TERMINAL else f"Player {player_id}"


def get_rewards(state: State) -> List[float]:
    if state["winner"] is None:
        return [0.0, 0.0]
    amount = float(state["bets"][1 - state["winner"]])
    return [amount, -amount] if state["winner"] == 0 else [-amount, amount]


def get_legal_actions(state: State) -> List[str]:
    if state["player"] == TERMINAL:
        return []
    actions = ["call"]
    if state["bets"][0] != state["bets"][1]:
        actions.append("fold")
    if state["raises"] < 2:
        actions.append("raise")
    return actions


def get_observations(state: State) -> List[Dict[str, Any]]:
    return [{"card": c, "board": state["board"], "history": list(state["history"])} for c in state["hands"]]
