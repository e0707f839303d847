import copy
from collections import Counter
from itertools import combinations

NUM_DICE = 5
CATEGORIES = ["fives", "sixes", "full_house", "four_kind", "straight", "choice", "yacht"]


def score_dice(dice, category):
    counts = Counter(dice)
    face, most = counts.most_common(1)[0]
    if category == "fives":
        return 5 * counts[5]
    elif category == "sixes":
        return 6 * counts[6]
    elif category == "full_house":
        return sum(dice) if sorted(counts.values()) == [2, 3] else 0
    elif category == "four_kind":
        return 4 * face if most >= 4 else 0
    elif category == "straight":
        return 30 if most == 1 and max(dice) - min(dice) == 4 else 0
    elif category == "yacht":
        return 50 if most == 5 else 0
    return sum(dice)


def get_initial_state():
    return {"dice": [], "rerolls": 2, "player": 0, "sheets": [{c: None for c in CATEGORIES} for _ in range(2)]}


def apply_action(state, action):
    s = copy.deepcopy(state)
    if action.startswith("roll:"):
        s["dice"] = sorted(s["dice"] + [int(action[5:])])
    elif action.startswith("keep:"):
        s["dice"] = [int(x) for x in action[5:].strip("[]").split(",") if x.strip()]
        s["rerolls"] -= 1
    else:
        category = action.split(":")[1]
        s["sheets"][s["player"]][category] = score_dice(s["dice"], category)
        s.update(dice=[], rerolls=2, player=1 - s["player"])
    return s


def get_current_player(state):
    if all(v is not None for sheet in state["sheets"] for v in sheet.values()):
        return -4
    return -1 if len(state["dice"]) < NUM_DICE else state["player"]


def get_player_name(player_id):
    return "Dice" if player_id == -1 else f"Player {player_id + 1}"


def get_rewards(state):
    if get_current_player(state) != -4:
        return [0.0, 0.0]
    return [float(sum(sheet.values())) for sheet in state["sheets"]]


def get_legal_actions(state):
    player = get_current_player(state)
    if player == -4:
        return []
    if player == -1:
        return [f"roll:{i}" for i in range(1, 7)]
    actions = [f"score:{c}" for c, v in state["sheets"][player].items() if v is None]
    if state["rerolls"] > 0:
        keeps = {k for n in range(NUM_DICE) for k in combinations(state["dice"], n)}
        actions += [f"keep:{list(k)}" for k in sorted(keeps, key=lambda k: (len(k), k))]
    return actions


def get_observations(state):
    return [copy.deepcopy(state)] * 2
