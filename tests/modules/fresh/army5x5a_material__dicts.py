from typing import Dict, List

CAP = 100
PASS_ACTION = 625

_BASE_MOVES = {
    "general": [(1, 0), (-1, 0), (0, 1), (0, -1), (0, 2), (0, -2)],
    "infantry": [(1, 0), (2, 0), (1, -1), (1, 1), (-1, 0)],
    "cavalry": [(0, 3), (1, 2), (2, 1), (3, 0)],
}

PIECES = {
    1: {"owner": 1, "type": "general"},
    2: {"owner": 1, "type": "infantry"},
    3: {"owner": 1, "type": "cavalry"},
    4: {"owner": 2, "type": "general"},
    5: {"owner": 2, "type": "infantry"},
    6: {"owner": 2, "type": "cavalry"},
}


def initial_state() -> Dict:
    board = [0] * 26
    board[0:5] = [3, 2, 1, 2, 3]
    board[20:25] = [6, 5, 4, 5, 6]
    return {"board": board, "current_player": 1}


def legal_actions(state: Dict) -> List[int]:
    if is_terminal(state):
        return []
    board = state["board"]
    player = state["current_player"]
    actions = []
    for idx in range(25):
        info = PIECES.get(board[idx])
        if info is None or info["owner"] != player:
            continue
        for dr, dc in _BASE_MOVES[info["type"]]:
            if player == 2:
                dr = -dr
            nr, nc = idx // 5 + dr, idx % 5 + dc
            if nr not in range(5) or nc not in range(5):
                continue
            target = nr * 5 + nc
            if PIECES.get(board[target], {}).get("owner") != player:
                actions.append(idx * 25 + target)
    if not actions:
        actions.append(PASS_ACTION)
    return actions


def apply_action(state: Dict, action: int) -> Dict:
    if not isinstance(action, int) or not 0 <= action <= PASS_ACTION:
        raise ValueError("Invalid action: %r" % (action,))
    new_state = dict(state)
    board = new_state["board"] = list(state["board"])
    if action != PASS_ACTION:
        board[action % 25] = board[action // 25]
        board[action // 25] = 0
    board[25] += 1
    new_state["current_player"] = 3 - state["current_player"]
    return new_state


def _armies(board: List[int]) -> Dict[int, List[str]]:
    armies: Dict[int, List[str]] = {1: [], 2: []}
    for code in filter(None, board[:25]):
        armies[PIECES[code]["owner"]].append(PIECES[code]["type"])
    return armies


def is_terminal(state: Dict) -> bool:
    if state["board"][25] >= CAP:
        return True
    return any("general" not in army for army in _armies(state["board"]).values())


def returns(state: Dict) -> Dict[int, float]:
    armies = _armies(state["board"])
    for player, army in armies.items():
        if "general" not in army:
            return {player: -1.0, 3 - player: 1.0}
    if state["board"][25] >= CAP:
        if len(armies[1]) > len(armies[2]):
            return {1: 1.0, 2: -1.0}
        if len(armies[2]) > len(armies[1]):
            return {1: -1.0, 2: 1.0}
    return {1: 0.0, 2: 0.0}
