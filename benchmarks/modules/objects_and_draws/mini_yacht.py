import copy
import random

CATEGORIES = ["chance", "pair", "run"]


def _roll():
    return random.randint(1, 6)


def _score(dice, category):
    """chance: the sum; pair: twice the repeated face; run: 15 for three in sequence."""
    if category == "chance":
        return sum(dice)
    if category == "pair":
        return max((2 * d for d in dice if dice.count(d) >= 2), default=0)
    return 15 if max(dice) - min(dice) == 2 or len(set(dice)) == 3 else 0


def get_initial_state():
    return {"dice": sorted(_roll() for _ in range(3)), "rerolls": 1, "cards": [{}, {}], "to_move": 0}


def get_current_player(state):
    if len(state["cards"][1]) == len(CATEGORIES):
        return -4
    return state["to_move"]


def get_player_name(player_id):
    return "Player " + str(player_id)


def get_legal_actions(state):
    if get_current_player(state) == -4:
        return []
    actions = [f"score:{c}" for c in CATEGORIES if c not in state["cards"][state["to_move"]]]
    if state["rerolls"] > 0:
        actions += [f"reroll:{i}" for i in range(3)]
    return actions


def apply_action(state, action):
    nxt = copy.deepcopy(state)
    verb, arg = action.split(":")
    if verb == "reroll":
        nxt["dice"][int(arg)] = _roll()
        nxt["dice"].sort()
        nxt["rerolls"] -= 1
        return nxt
    nxt["cards"][nxt["to_move"]][arg] = _score(nxt["dice"], arg)
    if get_current_player(nxt) != -4:
        nxt["to_move"] = 1 - nxt["to_move"]
        nxt["dice"] = sorted(_roll() for _ in range(3))
        nxt["rerolls"] = 1
    return nxt


def get_rewards(state):
    totals = [sum(card.values()) for card in state["cards"]]
    if get_current_player(state) != -4 or totals[0] == totals[1]:
        return [0.0, 0.0]
    return [1.0 if t == max(totals) else -1.0 for t in totals]


def get_observations(state):
    return [{"dice": list(state["dice"]), "cards": copy.deepcopy(state["cards"])} for _ in range(2)]
