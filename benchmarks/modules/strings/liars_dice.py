"""One round of Liar's Dice, two dice each. Sixes are wild."""
from collections import Counter
from itertools import product

DICE_EACH = 2
FACES = 6
ALL_BIDS = list(product(range(1, 2 * DICE_EACH + 1), range(1, FACES + 1)))


def get_initial_state():
    return {"dice": ((), ()), "bids": (), "challenger": None}


def get_current_player(state):
    if state["challenger"] is not None:
        return -4
    if any(len(cup) < DICE_EACH for cup in state["dice"]):
        return -1
    return len(state["bids"]) % 2


def get_legal_actions(state):
    player = get_current_player(state)
    if player == -4:
        return []
    if player == -1:
        return [f"roll {face}" for face in range(1, FACES + 1)]
    last = state["bids"][-1] if state["bids"] else (0, 0)
    actions = [f"{count}-{face}" for count, face in ALL_BIDS if (count, face) > last]
    if state["bids"]:
        actions.append("Liar")
    return actions


def apply_action(state, action):
    if action.startswith("roll"):
        face = int(action[-1])
        first, second = state["dice"]
        if len(first) < DICE_EACH:
            first += (face,)
        else:
            second += (face,)
        return {**state, "dice": (first, second)}
    if action == "Liar":
        return {**state, "challenger": get_current_player(state)}
    bid = tuple(int(part) for part in action.split("-"))
    return {**state, "bids": state["bids"] + (bid,)}


def get_rewards(state):
    challenger = state["challenger"]
    if challenger is None:
        return [0.0, 0.0]
    count, face = state["bids"][-1]
    showing = Counter(state["dice"][0] + state["dice"][1])
    matches = showing[face] + (showing[FACES] if face != FACES else 0)
    loser = challenger if matches >= count else 1 - challenger
    return [-1.0 if p == loser else 1.0 for p in (0, 1)]


def get_observations(state):
    return [{"my_dice": sorted(cup), "bids": list(state["bids"])} for cup in state["dice"]]


def get_player_name(player_id):
    return {-1: "chance", -4: "terminal"}.get(player_id) or f"Player {player_id}"
