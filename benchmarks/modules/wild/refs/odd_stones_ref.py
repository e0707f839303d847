import random


def get_initial_state():
    return {"size": 9 + 2 * random.randrange(3), "takes": [], "spent": []}


def rest(state):
    return state["size"] - sum(state["takes"])


def apply_action(state, action):
    lucky = action == "gamble"
    n = min(rest(state), random.randint(1, 4)) if lucky else int(action[-1])
    return dict(state, takes=state["takes"] + [n], spent=state["spent"] + [len(state["takes"]) % 2] * lucky)


def get_current_player(state):
    return len(state["takes"]) % 2 if rest(state) else -4


def get_player_name(player_id):
    return "terminal" if player_id == -4 else f"player_{player_id}"


def get_rewards(state):
    return [0.0 if rest(state) else sum(state["takes"][p::2]) % 2 * 2.0 - 1 for p in (0, 1)]


def get_legal_actions(state):
    moves = ["take_1", "take_2", "take_3"][:rest(state)]
    return moves + ["gamble"] if moves and get_current_player(state) not in state["spent"] else moves


def get_observations(state):
    return [{"heap": rest(state), "held": [sum(state["takes"][p::2]) for p in (0, 1)]} for _ in (0, 1)]
