from typing import Any, Dict, List

Action = str
State = Dict[str, Any]
SIZE = 6


def get_initial_state() -> State:
    board = []
    for r in range(SIZE):
        if r < 2:
            board.append(['b'] * SIZE)
        elif r >= SIZE - 2:
            board.append(['w'] * SIZE)
        else:
            board.append(['.'] * SIZE)
    return {'board': board, 'current_player': 0, 'winner': None, 'move_count': 0}


def apply_action(state: State, action: Action) -> State:
    # Action format: "(r1,c1)->(r2,c2)"
    src, dst = action.split('->')
    r1, c1 = map(int, src.strip('()').split(','))
    r2, c2 = map(int, dst.strip('()').split(','))
    board = [row.copy() for row in state['board']]
    player = state['current_player']
    board[r2][c2] = board[r1][c1]
    board[r1][c1] = '.'
    new_state = {'board': board, 'current_player': 1 - player, 'winner': None, 'move_count': state['move_count'] + 1}
    if r2 == (0 if player == 0 else SIZE - 1) or not get_legal_actions(new_state):
        new_state['winner'] = player
    return new_state


def get_current_player(state: State) -> int:
    if state['winner'] is not None:
        return -4
    return state['current_player']


def get_player_name(player_id: int) -> str:
    return 'White' if player_id == 0 else 'Black'


def get_rewards(state: State) -> List[float]:
    if state['winner'] == 0:
        return [1.0, -1.0]
    elif state['winner'] == 1:
        return [-1.0, 1.0]
    else:
        return [0.0, 0.0]


def get_legal_actions(state: State) -> List[Action]:
    if state['winner'] is not None:
        return []
    board = state['board']
    piece, direction = ('w', -1) if state['current_player'] == 0 else ('b', 1)
    actions = []
    for r in range(SIZE):
        for c in range(SIZE):
            if board[r][c] != piece:
                continue
            for dc in [-1, 0, 1]:
                nr, nc = r + direction, c + dc
                if not (0 <= nr < SIZE and 0 <= nc < SIZE):
                    continue
                if board[nr][nc] == '.' or (dc != 0 and board[nr][nc] != piece):
                    actions.append(f"({r},{c})->({nr},{nc})")
    return actions


def get_observations(state: State) -> List[State]:
    return [state, state]
