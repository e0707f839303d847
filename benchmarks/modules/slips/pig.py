# Pig dice game: first to 30 points, with a cap on the number of turns.

TARGET = 30
MAX_TURNS = 24


def get_initial_state():
    return {"scores": [0, 0], "turn_total": 0, "player": 0, "rolling": False, "turns": 0}


def is_over(state):
    return max(state["scores"]) >= TARGET or state["turns"] >= MAX_TURNS


def get_current_player(state):
    if is_over(state):
        return -4
    if state["rolling"]:
        return -1
    return state["player"]


def get_legal_actions(state):
    if is_over(state):
        return []
    if state["rolling"]:
        return [str(face) for face in range(1, 7)]
    if state["scores"][state["player"]] + state["turn_total"] >= TARGET:
        return ["hold"]
    if state["turn_total"] == 0:
        return ["roll"]
    return ["roll", "hold"]


def end_turn(state):
    state["turn_total"] = 0
    state["player"] = 1 - state["player"]
    state["turns"] += 1


def apply_action(state, action):
    new = dict(state)
    new["scores"] = list(state["scores"])
    if action == "roll":
        new["rolling"] = True
    elif action == "hold":
        new["scores"][new["player"]] += new["turn_total"]
        end_turn(new)
    else:
        face = int(action)
        new["rolling"] = False
        if face == 1:
            end_turn(new)
        else:
            new["turn_total"] += face
    return new


def get_rewards(state):
    if not is_over(state):
        return [0.0, 0.0]
    a, b = state["scores"]
    if a > b:
        return [1.0, -1.0]
    if b > a:
        return [-1.0, 1.0]
    return [0.0, 0.0]


def get_observations(state):
    obs = {"scores": list(state["scores"]), "turn_total": state["turn_total"]}
    return [obs, obs]


def get_player_name(player_id):
    if player_id == -1:
        return "Chance"
    return "Player " + str(player_id + 1)
