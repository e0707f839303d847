"""The Royal Game of Ur with three pieces each.

Square 0 is off the board, 1-4 and 13-14 are private, 5-12 are shared and 15 is home.
"""
import copy

PIECES = 3
HOME = 15
ROSETTES = {4, 8}
SAFE_SQUARE = 8
MAX_ROLLS = 200


def get_initial_state():
    return {"pieces": [[0] * PIECES, [0] * PIECES], "player": 0, "roll": None, "rolls": 0}


def _winner(state):
    for p in (0, 1):
        if all(pos == HOME for pos in state["pieces"][p]):
            return p
    return None


def get_current_player(state):
    if _winner(state) is not None or state["rolls"] >= MAX_ROLLS:
        return -4
    return -1 if state["roll"] is None else state["player"]


def get_legal_actions(state):
    player = get_current_player(state)
    if player == -4:
        return []
    if player == -1:
        return ["dice:" + format(i, "04b") for i in range(16)]
    mine, theirs = state["pieces"][player], state["pieces"][1 - player]
    actions = []
    for pos in sorted(set(mine)):
        dest = pos + state["roll"]
        if dest == pos or dest > HOME:
            continue
        if dest != HOME and dest in mine:
            continue
        actions.append(f"move:{pos}")
    return actions if actions else ["pass"]


def apply_action(state, action):
    s = copy.deepcopy(state)
    if action.startswith("dice:"):
        s["roll"] = action.count("1")
        return s
    player = s["player"]
    again = False
    if action != "pass":
        mine, theirs = s["pieces"][player], s["pieces"][1 - player]
        pos = int(action[5:])
        dest = pos + s["roll"]
        mine[mine.index(pos)] = dest
        if 5 <= dest <= 12 and dest in theirs:
            theirs[theirs.index(dest)] = 1
        again = dest in ROSETTES
    s["roll"] = None
    s["rolls"] += 1
    if not again:
        s["player"] = 1 - player
    return s


def get_rewards(state):
    winner = _winner(state)
    if winner is None:
        return [0.0, 0.0]
    return [1.0 if p == winner else -1.0 for p in (0, 1)]


def get_observations(state):
    return [copy.deepcopy(state) for _ in range(2)]


def get_player_name(player_id):
    return {0: "Light", 1: "Dark", -1: "Dice"}.get(player_id, "Game over")
