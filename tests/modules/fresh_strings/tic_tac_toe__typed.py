from typing import Any, Dict, List, Optional

Action = str
State = Dict[str, Any]
PlayerObservation = Dict[str, Any]

WIN_LINES = [
    (0, 1, 2), (3, 4, 5), (6, 7, 8),
    (0, 3, 6), (1, 4, 7), (2, 5, 8),
    (0, 4, 8), (2, 4, 6),
]


def _check_winner(board: List[Optional[str]]) -> Optional[str]:
    for a, b, c in WIN_LINES:
        if board[a] is not None and board[a] == board[b] == board[c]:
            return board[a]
    return None


def get_initial_state() -> State:
    """Returns the initial game state before any actions are taken."""
    return {"board": [None] * 9, "current_player": 0, "winner": None}


def apply_action(state: State, action: Action) -> State:
    """Returns the new state after an action such as 'x(1,2)'."""
    mark = action[0]
    row, col = map(int, action[2:-1].split(","))
    board = state["board"][:]
    if board[row * 3 + col] is not None:
        raise ValueError(f"Cell ({row},{col}) is already occupied")
    board[row * 3 + col] = mark
    winner = _check_winner(board)
    if winner or all(cell is not None for cell in board):
        next_player = -4
    else:
        next_player = 1 - state["current_player"]
    return {"board": board, "current_player": next_player, "winner": winner}


def get_current_player(state: State) -> int:
    """Returns the current player, or -4 for a terminal state."""
    return state["current_player"]


def get_player_name(player_id: int) -> str:
    return {0: "x", 1: "o", -4: "terminal"}.get(player_id, "unknown")


def get_rewards(state: State) -> List[float]:
    if state["winner"] == "x":
        return [1.0, -1.0]
    if state["winner"] == "o":
        return [-1.0, 1.0]
    return [0.0, 0.0]


def get_legal_actions(state: State) -> List[Action]:
    if state["current_player"] == -4:
        return []
    mark = get_player_name(state["current_player"])
    return [f"{mark}({i // 3},{i % 3})" for i, cell in enumerate(state["board"]) if cell is None]


def get_observations(state: State) -> List[PlayerObservation]:
    obs = {"board": list(state["board"]), "current_player": state["current_player"]}
    return [obs, obs]
