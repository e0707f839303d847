"""
EinStein wuerfelt nicht!

5x5 board. Red (player 0, moves first) has cubes 1-6 placed at random on the six
cells of the top-left corner, Blue (player 1) likewise at the bottom-right. Each
turn a die is rolled and that cube must move; if it is gone, the player picks
the next higher or next lower cube they still have. Red moves one step right,
down or diagonally down-right; Blue left, up or up-left. Any cube on the target
cell is removed, even your own. You win (+1/-1) by reaching the far corner or by
removing all enemy cubes.
"""
import random
from copy import deepcopy

BOARD_SIZE = 5
COLORS = ["red", "blue"]
START = {
    "red": [(0, 0), (0, 1), (0, 2), (1, 0), (1, 1), (2, 0)],
    "blue": [(4, 4), (4, 3), (4, 2), (3, 4), (3, 3), (2, 4)],
}
DIRECTIONS = {
    "red": {"right": (0, 1), "down": (1, 0), "diag": (1, 1)},
    "blue": {"left": (0, -1), "up": (-1, 0), "diag": (-1, -1)},
}
GOAL = {"red": (4, 4), "blue": (0, 0)}


def get_initial_state():
    board = {}
    for r in range(BOARD_SIZE):
        for c in range(BOARD_SIZE):
            board[f"{r}_{c}"] = None
    for color in COLORS:
        numbers = random.sample(range(1, 7), 6)
        for (r, c), n in zip(START[color], numbers):
            board[f"{r}_{c}"] = {"color": color, "number": n}
    return {"board": board, "turn": 0, "die": random.randint(1, 6), "winner": None, "history": []}


def find_cubes(board, color):
    cubes = {}
    for key, cell in board.items():
        if cell is not None and cell["color"] == color:
            r, c = key.split("_")
            cubes[cell["number"]] = (int(r), int(c))
    return cubes


def distance_to_goal(pos, color):
    return max(abs(pos[0] - GOAL[color][0]), abs(pos[1] - GOAL[color][1]))


def get_legal_actions(state):
    if state["winner"] is not None:
        return []
    color = COLORS[state["turn"]]
    cubes = find_cubes(state["board"], color)
    die = state["die"]
    movable = []
    if die in cubes:
        movable.append(die)
    else:
        lower = [n for n in cubes if n < die]
        higher = [n for n in cubes if n > die]
        if lower:
            movable.append(max(lower))
        if higher:
            movable.append(min(higher))
    actions = []
    for n in movable:
        r, c = cubes[n]
        for name, (dr, dc) in DIRECTIONS[color].items():
            if 0 <= r + dr < BOARD_SIZE and 0 <= c + dc < BOARD_SIZE:
                actions.append(f"{n}-{name}")
    return actions


def apply_action(state, action):
    new_state = deepcopy(state)
    board = new_state["board"]
    player = new_state["turn"]
    color = COLORS[player]
    number, name = action.split("-")
    r, c = find_cubes(board, color)[int(number)]
    dr, dc = DIRECTIONS[color][name]
    board[f"{r + dr}_{c + dc}"] = board[f"{r}_{c}"]
    board[f"{r}_{c}"] = None
    new_state["history"].append(action)
    if (r + dr, c + dc) == GOAL[color]:
        new_state["winner"] = player
    elif len(find_cubes(board, COLORS[1 - player])) == 0:
        new_state["winner"] = player
    else:
        new_state["turn"] = 1 - player
        new_state["die"] = random.randint(1, 6)
    return new_state


def get_current_player(state):
    if state["winner"] is not None:
        return -4
    return state["turn"]


def get_player_name(player):
    if player in (0, 1):
        return COLORS[player].capitalize()
    return "terminal"


def get_rewards(state):
    rewards = [0.0, 0.0]
    if state["winner"] is not None:
        rewards[state["winner"]] = 1.0
        rewards[1 - state["winner"]] = -1.0
    return rewards


def get_observations(state):
    obs = {"board": deepcopy(state["board"]), "die": state["die"], "turn": state["turn"]}
    return [obs, deepcopy(obs)]
