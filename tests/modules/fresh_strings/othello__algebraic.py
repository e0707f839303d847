"""Othello on a 6x6 board. Moves are squares like 'c2', or 'pass'."""
from typing import List, Tuple

N = 6
DIRECTIONS = [(dr, dc) for dr in (-1, 0, 1) for dc in (-1, 0, 1) if (dr, dc) != (0, 0)]


def _flips(board, r: int, c: int, me: str) -> List[Tuple[int, int]]:
    if board[r][c] != " ":
        return []
    other = "W" if me == "B" else "B"
    result = []
    for dr, dc in DIRECTIONS:
        line = []
        nr, nc = r + dr, c + dc
        while 0 <= nr < N and 0 <= nc < N and board[nr][nc] == other:
            line.append((nr, nc))
            nr, nc = nr + dr, nc + dc
        if line and 0 <= nr < N and 0 <= nc < N and board[nr][nc] == me:
            result.extend(line)
    return result


def get_initial_state() -> dict:
    board = [[" "] * N for _ in range(N)]
    m = N // 2
    board[m - 1][m - 1] = board[m][m] = "W"
    board[m - 1][m] = board[m][m - 1] = "B"
    return {"board": board, "to_move": "B", "passes": 0}


def apply_action(state: dict, action: str) -> dict:
    board = [row[:] for row in state["board"]]
    me = state["to_move"]
    nxt = "W" if me == "B" else "B"
    action = action.strip().lower()
    if action == "pass":
        return {"board": board, "to_move": nxt, "passes": state["passes"] + 1}
    c, r = ord(action[0]) - ord("a"), int(action[1:]) - 1
    for fr, fc in _flips(board, r, c, me):
        board[fr][fc] = me
    board[r][c] = me
    return {"board": board, "to_move": nxt, "passes": 0}


def get_current_player(state: dict) -> int:
    if state["passes"] >= 2 or not any(" " in row for row in state["board"]):
        return -4
    return "BW".index(state["to_move"])


def get_player_name(player_id: int) -> str:
    return {0: "Black", 1: "White"}.get(player_id, "None")


def get_rewards(state: dict) -> List[float]:
    if get_current_player(state) != -4:
        return [0.0, 0.0]
    black = sum(row.count("B") for row in state["board"])
    white = sum(row.count("W") for row in state["board"])
    sign = (black > white) - (black < white)
    return [float(sign), float(-sign)]


def get_legal_actions(state: dict) -> List[str]:
    if get_current_player(state) == -4:
        return []
    moves = [
        f"{chr(ord('a') + c)}{r + 1}"
        for r in range(N)
        for c in range(N)
        if _flips(state["board"], r, c, state["to_move"])
    ]
    return moves or ["pass"]


def get_observations(state: dict) -> List[dict]:
    return [{"board": ["".join(row) for row in state["board"]], "to_move": state["to_move"]} for _ in range(2)]
