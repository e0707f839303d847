import random

# The heap starts with 9, 11 or 13 stones. Take 1-3, or once per game "gamble"
# and take a random 1-4. When the heap is gone, whoever holds an odd number wins.


def get_initial_state():
    return {"heap": random.choice([9, 11, 13]), "held": [0, 0],
            "gambled": [False, False], "player": 0}


def get_legal_actions(state):
    if state["heap"] == 0:
        return []
    actions = [f"take_{n}" for n in (1, 2, 3) if n <= state["heap"]]
    if not state["gambled"][state["player"]]:
        actions.append("gamble")
    return actions


def apply_action(state, action):
    if action not in get_legal_actions(state):
        raise ValueError(f"illegal action {action!r}")
    p = state["player"]
    held, gambled = list(state["held"]), list(state["gambled"])
    if action == "gamble":
        gambled[p] = True
        n = min(int(random.random() * 4) + 1, state["heap"])
    else:
        n = int(action.split("_")[1])
    held[p] += n
    return {"heap": state["heap"] - n, "held": held, "gambled": gambled, "player": 1 - p}


def get_current_player(state):
    return state["player"] if state["heap"] > 0 else -4


def get_player_name(player_id):
    return "terminal" if player_id == -4 else f"player_{player_id}"


def get_rewards(state):
    if state["heap"] > 0:
        return [0.0, 0.0]
    return [1.0 if n % 2 else -1.0 for n in state["held"]]


def get_observations(state):
    return [{"heap": state["heap"], "held": list(state["held"])} for _ in range(2)]
