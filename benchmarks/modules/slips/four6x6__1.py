"""Four-in-a-row on a 6x6 board. A mark may be placed on any empty cell."""
import copy
from typing import Any, Dict, List

SIZE = 6
CONNECT = 4
TERMINAL = -4
MARKS = ["x", "o"]

State = Dict[str, Any]


def get_initial_state() -> State:
    return {
        "board": [["." for _ in range(SIZE)] for _ in range(SIZE)],
        "current_player": 0,
        "winner": None,
    }


def get_current_player(state: State) -> int:
    return state["current_player"]


def get_player_name(player_id: int) -> str:
    if player_id == TERMINAL:
        return "terminal"
    return MARKS[player_id]


def get_legal_actions(state: State) -> List[str]:
    if state["current_player"] == TERMINAL:
        return []
    mark = MARKS[state["current_player"]]
    return [f"{mark}({r},{c})" for r in range(SIZE) for c in range(SIZE) if state["board"][r][c] == "."]


def _makes_line(board: List[List[str]], row: int, col: int) -> bool:
    mark = board[row][col]
    for dr, dc in [(0, 1), (1, 0), (1, 1)]:
        count = 1
        for sign in (1, -1):
            r, c = row + sign * dr, col + sign * dc
            while 0 <= r < SIZE and 0 <= c < SIZE and board[r][c] == mark:
                count += 1
                r += sign * dr
                c += sign * dc
        if count >= CONNECT:
            return True
    return False


def apply_action(state: State, action: str) -> State:
    new_state = copy.deepcopy(state)
    player = state["current_player"]
    row, col = map(int, action[2:-1].split(","))
    if new_state["board"][row][col] != ".":
        raise ValueError(f"Cell is occupied: {action}")
    new_state["board"][row][col] = MARKS[player]
    if _makes_line(new_state["board"], row, col):
        new_state["winner"] = player
        new_state["current_player"] = TERMINAL
    elif all(cell != "." for line in new_state["board"] for cell in line):
        new_state["current_player"] = TERMINAL
    else:
        new_state["current_player"] = 1 - player
    return new_state


def get_rewards(state: State) -> List[float]:
    if state["winner"] is None:
        return [0.0, 0.0]
    return [1.0 if p == state["winner"] else -1.0 for p in range(2)]


def get_observations(state: State) -> List[Dict[str, Any]]:
    return [{"board": copy.deepcopy(state["board"])} for _ in range(2)]
