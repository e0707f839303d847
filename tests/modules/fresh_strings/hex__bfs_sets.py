from collections import deque
from typing import Any

Action = str
State = dict[str, Any]
BOARD_SIZE = 7


def neighbors(r, c):
    for dr, dc in ((-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0)):
        if 0 <= r + dr < BOARD_SIZE and 0 <= c + dc < BOARD_SIZE:
            yield r + dr, c + dc


def has_connection(board, player):
    """Player 0 joins top and bottom; player 1 joins left and right."""
    starts = [(0, i) if player == 0 else (i, 0) for i in range(BOARD_SIZE)]
    queue = deque(p for p in starts if board[p[0]][p[1]] == player)
    visited = set(queue)
    while queue:
        cell = queue.popleft()
        if cell[player] == BOARD_SIZE - 1:
            return True
        for nr, nc in neighbors(*cell):
            if (nr, nc) not in visited and board[nr][nc] == player:
                visited.add((nr, nc))
                queue.append((nr, nc))
    return False


def get_initial_state() -> State:
    return {"board": [[None] * BOARD_SIZE for _ in range(BOARD_SIZE)], "current_player": 0, "winner": None}


def apply_action(state: State, action: Action) -> State:
    r, c = map(int, action.split(","))
    player = state["current_player"]
    new_state = state.copy()
    new_state["board"] = [list(row) for row in state["board"]]
    new_state["board"][r][c] = player
    if has_connection(new_state["board"], player):
        new_state["winner"] = player
    new_state["current_player"] = 1 - player
    return new_state


def get_current_player(state: State) -> int:
    return -4 if state["winner"] is not None else state["current_player"]


def get_player_name(player_id: int) -> str:
    return f"Player {player_id + 1}"


def get_rewards(state: State) -> list[float]:
    if state["winner"] is None:
        return [0.0, 0.0]
    return [1.0 if p == state["winner"] else -1.0 for p in range(2)]


def get_legal_actions(state: State) -> list[Action]:
    if state["winner"] is not None:
        return []
    return [f"{r},{c}" for r, row in enumerate(state["board"]) for c, v in enumerate(row) if v is None]


def get_observations(state: State) -> list[dict]:
    return [{"board": state["board"]}, {"board": state["board"]}]
