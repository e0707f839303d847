"""Misere Nim: whoever takes the last object loses."""
import re

START = {"A": 1, "B": 3, "C": 5, "D": 7}
ACTION_RE = re.compile(r"take (\d+) from (\w)")


def get_initial_state() -> dict:
    """Return the starting position."""
    return {"piles": dict(START), "to_move": 0, "history": []}


def _finished(state: dict) -> bool:
    return not any(state["piles"].values())


def get_current_player(state: dict) -> int:
    """Return the player to move, or -4 when the game has ended."""
    return -4 if _finished(state) else state["to_move"]


def get_legal_actions(state: dict) -> list[str]:
    """Any positive number of objects may be taken from one pile."""
    return [
        "take {} from {}".format(n, name)
        for name, size in state["piles"].items()
        for n in range(1, size + 1)
    ]


def apply_action(state: dict, action: str) -> dict:
    """Return the state after the action."""
    match = ACTION_RE.fullmatch(action)
    if match is None:
        raise ValueError(f"Bad action {action!r}")
    amount, name = int(match.group(1)), match.group(2)
    return {
        "piles": {**state["piles"], name: state["piles"][name] - amount},
        "to_move": (state["to_move"] + 1) % 2,
        "history": state["history"] + [action],
    }


def get_rewards(state: dict) -> list[float]:
    """The player who did not take the last object wins."""
    if not _finished(state):
        return [0.0, 0.0]
    rewards = [-1.0, -1.0]
    rewards[state["to_move"]] = 1.0
    return rewards


def get_observations(state: dict) -> list[str]:
    text = " ".join(f"{k}:{v}" for k, v in sorted(state["piles"].items()))
    return [text] * 2


def get_player_name(player_id: int) -> str:
    return f"player_{player_id}"
