"""
Sonar Duel

Each player has a secret 6x6 sea. Player 0 places a ship of length 3 and then one
of length 2 (horizontal or vertical, no overlap), then player 1 does the same.
Then player 0 starts. On your turn fire at a cell you have not fired at, or use
sonar (2 per player per game) on any cell to learn how many ship cells, hit or
not, are in the 3x3 area around it. A hit lets you go again, unless it sinks the
ship. Sink both enemy ships to win (+1 / -1). You see your own sea, all shots
and your own sonar results.
"""
import copy
import numpy as np

SIZE = 6
SHIPS = [3, 2]
SYMBOLS = {0: ".", 1: "o", 2: "X"}


def get_initial_state():
    state = {"phase": "place", "current": 0, "winner": None, "players": {}}
    for p in range(2):
        state["players"][f"player_{p}"] = {
            "sea": np.zeros((SIZE, SIZE), dtype=int),
            "shots": np.zeros((SIZE, SIZE), dtype=int),  # 0 none, 1 miss, 2 hit
            "placed": 0,
            "sonar_left": 2,
            "pings": {},
        }
    return state


def print_board(grid):
    for row in grid:
        print(" ".join(SYMBOLS[int(x)] for x in row))


def apply_action(state, action):
    new_state = copy.deepcopy(state)
    p = new_state["current"]
    me = new_state["players"][f"player_{p}"]
    enemy = new_state["players"][f"player_{1 - p}"]
    parts = action.split("_")
    r = int(parts[1])
    c = int(parts[2])
    if parts[0] == "place":
        length = SHIPS[me["placed"]]
        me["placed"] += 1
        if parts[3] == "H":
            me["sea"][r, c:c + length] = me["placed"]
        else:
            me["sea"][r:r + length, c] = me["placed"]
        if me["placed"] == len(SHIPS):
            if p == 1:
                new_state["phase"] = "battle"
            new_state["current"] = 1 - p
    elif parts[0] == "sonar":
        area = enemy["sea"][max(0, r - 1):r + 2, max(0, c - 1):c + 2]
        me["pings"][f"{r},{c}"] = int(np.count_nonzero(area))
        me["sonar_left"] -= 1
        new_state["current"] = 1 - p
    elif parts[0] == "fire":
        ship = enemy["sea"][r, c]
        if ship > 0:
            me["shots"][r, c] = 2
            # check if the ship went down
            if np.all(me["shots"][enemy["sea"] == ship] == 2):
                new_state["current"] = 1 - p
            if np.sum(me["shots"] == 2) == sum(SHIPS):
                new_state["winner"] = p
                new_state["phase"] = "over"
        else:
            me["shots"][r, c] = 1
            new_state["current"] = 1 - p
    else:
        raise ValueError("Unknown action " + action)
    return new_state


def get_current_player(state):
    if state["phase"] == "over":
        return -4
    return state["current"]


def get_player_name(player):
    if player == -4:
        return "terminal"
    return f"Captain {player}"


def get_rewards(state):
    if state["winner"] == 0:
        return [1.0, -1.0]
    elif state["winner"] == 1:
        return [-1.0, 1.0]
    return [0.0, 0.0]


def get_legal_actions(state):
    actions = []
    if state["phase"] == "over":
        return actions
    me = state["players"][f"player_{state['current']}"]
    for r in range(SIZE):
        for c in range(SIZE):
            if state["phase"] == "place":
                length = SHIPS[me["placed"]]
                if c + length <= SIZE and not me["sea"][r, c:c + length].any():
                    actions.append(f"place_{r}_{c}_H")
                if r + length <= SIZE and not me["sea"][r:r + length, c].any():
                    actions.append(f"place_{r}_{c}_V")
            else:
                if me["shots"][r, c] == 0:
                    actions.append(f"fire_{r}_{c}")
                if me["sonar_left"] > 0:
                    actions.append(f"sonar_{r}_{c}")
    return actions


def get_observations(state):
    observations = []
    for p in range(2):
        me = state["players"][f"player_{p}"]
        enemy = state["players"][f"player_{1 - p}"]
        obs = {}
        obs["phase"] = state["phase"]
        obs["my_sea"] = me["sea"].copy()
        obs["my_shots"] = me["shots"].copy()
        obs["enemy_shots"] = enemy["shots"].copy()
        obs["pings"] = dict(me["pings"])
        obs["sonar_left"] = me["sonar_left"]
        observations.append(obs)
    return observations
