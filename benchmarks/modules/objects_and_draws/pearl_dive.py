import random

# Pearl Dive: each player makes two dives, alternating. Draw tokens from a bag
# until you surface (banking the haul) or meet both sharks (losing it).
# The bag is refilled for every dive. Payoff is the difference in pearls.
FULL_BAG = ["1", "1", "2", "3", "5", "shark", "shark"]
TOTAL_DIVES = 4


def get_initial_state():
    return {"bag": list(FULL_BAG), "drawn": [], "banked": [0, 0], "dive": 0}


def _next_dive(state, haul):
    banked = list(state["banked"])
    banked[state["dive"] % 2] += haul
    return {"bag": list(FULL_BAG), "drawn": [], "banked": banked, "dive": state["dive"] + 1}


def apply_action(state, action):
    if action == "surface":
        return _next_dive(state, sum(int(t) for t in state["drawn"] if t != "shark"))

    bag = list(state["bag"])
    token = random.choice(bag)
    bag.remove(token)
    drawn = state["drawn"] + [token]
    if drawn.count("shark") == 2:
        return _next_dive(state, 0)
    return dict(state, bag=bag, drawn=drawn, banked=list(state["banked"]))


def get_current_player(state):
    return -4 if state["dive"] >= TOTAL_DIVES else state["dive"] % 2


def get_player_name(player_id):
    return "Game over" if player_id == -4 else f"Diver {player_id + 1}"


def get_rewards(state):
    if state["dive"] < TOTAL_DIVES:
        return [0.0, 0.0]
    a, b = state["banked"]
    return [float(a - b), float(b - a)]


def get_legal_actions(state):
    if state["dive"] >= TOTAL_DIVES:
        return []
    return ["dive", "surface"] if state["drawn"] else ["dive"]


def get_observations(state):
    return [{"drawn": list(state["drawn"]), "banked": list(state["banked"]), "dive": state["dive"]} for _ in (0, 1)]


if __name__ == "__main__":
    s = get_initial_state()
    while get_current_player(s) != -4:
        s = apply_action(s, random.choice(get_legal_actions(s)))
    print(get_rewards(s))
