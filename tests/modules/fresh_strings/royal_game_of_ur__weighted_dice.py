import copy
from itertools import product

NUM_PIECES = 3
FINISH = 15
ROSETTES = {4, 8, 14}
SHARED = range(5, 13)
MAX_MOVES = 200


def get_initial_state():
    # 0 = waiting to enter, 1..14 = on the track, 15 = borne off
    return {"pieces": [[0] * NUM_PIECES, [0] * NUM_PIECES], "player": 0, "roll": None, "winner": None, "moves": 0}


def get_current_player(state):
    if state["winner"] is not None or state["moves"] >= MAX_MOVES:
        return -4
    return -1 if state["roll"] is None else state["player"]


def get_legal_actions(state):
    player = get_current_player(state)
    if player == -4:
        return []
    if player == -1:
        # four two-sided dice
        return [f"roll_{sum(dice)}" for dice in product((0, 1), repeat=4)]
    mine, theirs = state["pieces"][player], state["pieces"][1 - player]
    actions = []
    for pos in sorted(set(mine)):
        dest = pos + state["roll"]
        if dest == pos or dest > FINISH:
            continue
        if dest != FINISH and dest in mine:
            continue
        if dest == 8 and dest in theirs:
            continue
        actions.append(f"move_{pos}_{dest}")
    return actions if actions else ["pass"]


def apply_action(state, action):
    s = copy.deepcopy(state)
    if action.startswith("roll_"):
        s["roll"] = int(action[len("roll_"):])
        return s
    player = s["player"]
    s["roll"] = None
    s["moves"] += 1
    s["player"] = 1 - player
    if action != "pass":
        src, dest = map(int, action.split("_")[1:])
        mine, theirs = s["pieces"][player], s["pieces"][1 - player]
        mine[mine.index(src)] = dest
        if dest in SHARED and dest in theirs:
            theirs[theirs.index(dest)] = 0
        if dest in ROSETTES:
            s["player"] = player
        if all(p == FINISH for p in mine):
            s["winner"] = player
    return s


def get_player_name(player_id):
    return {0: "Light", 1: "Dark", -1: "Dice"}.get(player_id, "Nobody")


def get_rewards(state):
    return {None: [0.0, 0.0], 0: [1.0, -1.0], 1: [-1.0, 1.0]}[state["winner"]]


def get_observations(state):
    return [copy.deepcopy(state) for _ in range(2)]
