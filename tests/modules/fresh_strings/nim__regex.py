import re
from typing import List

ACTION_PATTERN = re.compile(r"take (\d+) from pile (\d+)")
STARTING_PILES = (1, 3, 5, 7)


def get_initial_state() -> dict:
    """Misere Nim: whoever takes the last object loses."""
    return {"piles": list(STARTING_PILES), "current_player": 0, "history": []}


def apply_action(state: dict, action: str) -> dict:
    match = ACTION_PATTERN.fullmatch(action)
    if not match:
        raise ValueError("Cannot parse action: {}".format(action))
    amount, pile = map(int, match.groups())
    piles = state["piles"].copy()
    if not 1 <= amount <= piles[pile]:
        raise ValueError("Cannot take {} from pile {}".format(amount, pile))
    piles[pile] -= amount
    return {
        "piles": piles,
        "current_player": (state["current_player"] + 1) % 2,
        "history": state["history"] + [action],
    }


def get_current_player(state: dict) -> int:
    return state["current_player"] if any(state["piles"]) else -4


def get_player_name(player_id: int) -> str:
    return "Player {}".format(player_id)


def get_rewards(state: dict) -> List[float]:
    if any(state["piles"]):
        return [0.0, 0.0]
    rewards = [-1.0] * 2
    rewards[state["current_player"]] = 1.0
    return rewards


def get_legal_actions(state: dict) -> List[str]:
    actions = []
    for index, size in enumerate(state["piles"]):
        for amount in range(1, size + 1):
            actions.append("take {} from pile {}".format(amount, index))
    return actions


def get_observations(state: dict) -> List[dict]:
    return [{"piles": state["piles"][:], "player_id": p} for p in range(2)]
