"""Othello on a 6x6 board."""
from typing import List, Tuple

N = 6
COLS = "abcdef"
DISCS = ("B", "W")
DIRECTIONS = [
    (-1, -1), (-1, 0), (-1, 1),
    (0, -1), (0, 1),
    (1, -1), (1, 0), (1, 1),
]


def get_initial_state() -> dict:
    board = [[" "] * N for _ in range(N)]
    board[2][2] = board[3][3] = "W"
    board[2][3] = board[3][2] = "B"
    return {"board": board, "player": 0, "passes": 0}


def flips(board, row: int, col: int, player: int) -> List[Tuple[int, int]]:
    if board[row][col] != " ":
        return []
    mine, theirs = DISCS[player], DISCS[1 - player]
    result = []
    for dr, dc in DIRECTIONS:
        run = []
        r, c = row + dr, col + dc
        while 0 <= r < N and 0 <= c < N and board[r][c] == theirs:
            run.append((r, c))
            r, c = r + dr, c + dc
        if run and 0 <= r < N and 0 <= c < N and board[r][c] == mine:
            result.extend(run)
    return result


def get_current_player(state: dict) -> int:
    full = all(" " not in row for row in state["board"])
    if full or state["passes"] >= 2:
        return -4
    return state["player"]


def get_legal_actions(state: dict) -> List[str]:
    if get_current_player(state) == -4:
        return []
    moves = []
    for r in range(N):
        for c in range(N):
            if flips(state["board"], r, c, state["player"]):
                moves.append(f"{COLS[c]}{r + 1}")
    return moves or ["pass"]


def apply_action(state: dict, action: str) -> dict:
    board = [row[:] for row in state["board"]]
    player = state["player"]
    passes = state["passes"]
    if action == "pass":
        passes += 1
    else:
        col, row = COLS.index(action[0]), int(action[1]) - 1
        for r, c in flips(board, row, col, player):
            board[r][c] = DISCS[player]
        board[row][col] = DISCS[player]
        passes = 0
    return {"board": board, "player": 1 - player, "passes": passes}


def get_rewards(state: dict) -> List[float]:
    if get_current_player(state) != -4:
        return [0.0, 0.0]
    black = sum(row.count("B") for row in state["board"])
    white = sum(row.count("W") for row in state["board"])
    if black > white:
        return [1.0, -1.0]
    if white > black:
        return [-1.0, 1.0]
    return [0.0, 0.0]


def get_observations(state: dict) -> List[str]:
    picture = "\n".join("".join(row) for row in state["board"])
    return [picture, picture]


def get_player_name(player_id: int) -> str:
    return {0: "Black", 1: "White"}.get(player_id, "Nobody")
