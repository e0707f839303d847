import copy
import random

NUM_PLAYERS = 3
NUM_ROUNDS = 3
GOODS = ["gold"] * 2 + ["silk"] * 5 + ["spice"] * 5


def get_initial_state():
    """Snake draft of nine of the twelve goods, laid face up."""
    deck = GOODS[:]
    random.shuffle(deck)
    return {"market": sorted(deck[:9]), "stalls": [[] for _ in range(NUM_PLAYERS)], "pick": 0}


def get_current_player(state):
    round_no, seat = divmod(state["pick"], NUM_PLAYERS)
    if round_no >= NUM_ROUNDS:
        return -4
    return seat


def get_player_name(player_id):
    if player_id == -4:
        return "terminal"
    return ["Ana", "Bo", "Cy"][player_id]


def get_legal_actions(state):
    return [f"take {good}" for good in sorted(set(state["market"]))]


def apply_action(state, action):
    result = copy.deepcopy(state)
    good = action[len("take "):]
    result["market"].remove(good)
    result["stalls"][get_current_player(state)].append(good)
    result["pick"] += 1
    return result


def stall_value(stall):
    # gold: 4 each, silk: count squared, spice: 2 each
    return 4 * stall.count("gold") + stall.count("silk") ** 2 + 2 * stall.count("spice")


def get_rewards(state):
    if get_current_player(state) != -4:
        return [0.0] * NUM_PLAYERS
    return [float(stall_value(stall)) for stall in state["stalls"]]


def get_observations(state):
    public = {"market": state["market"], "stalls": state["stalls"]}
    return [copy.deepcopy(public) for _ in range(NUM_PLAYERS)]
