"""Pig to 10 points. As in OpenSpiel, a player who has enough to win must stop, and 1,000 moves are a draw."""

TARGET = 10
HORIZON = 1000
CHANCE, TERMINAL = -1, -4


def get_initial_state() -> dict[str, Any]:
    return {"scores": [0, 0], "turn_total": 0, "player": 0, "rolling": False, "moves": 0}


def apply_action(state, action):
    state = {**state, "scores": list(state["scores"])}
    if action == "roll":
        state["rolling"] = True
        state["moves"] += 1
    elif action == "stop":
        state["scores"][state["player"]] += state["turn_total"]
        state["moves"] += 1
        _pass_the_die(state)
    else:
        face = int(action.split()[1])
        state["rolling"] = False
        if face == 1:
            _pass_the_die(state)
        else:
            state["turn_total"] += face
    return state


def _pass_the_die(state):
    state["turn_total"] = 0
    state["player"] = 1 - state["player"]


def get_current_player(state):
    if max(state["scores"]) >= TARGET or state["moves"] >= HORIZON:
        return TERMINAL
    return CHANCE if state["rolling"] else state["player"]


def get_player_name(player_id):
    return {CHANCE: "chance", TERMINAL: "terminal"}.get(player_id, str(player_id))


def get_rewards(state):
    for player, score in enumerate(state["scores"]):
        if score >= TARGET:
            return [1.0, -1.0] if player == 0 else [-1.0, 1.0]
    return [0.0, 0.0]


def get_legal_actions(state):
    player = get_current_player(state)
    if player == TERMINAL:
        return []
    if player == CHANCE:
        return [f"Roll {face}" for face in range(1, 7)]
    if state["scores"][player] + state["turn_total"] >= TARGET:
        return ["stop"]
    return ["roll", "stop"]


def get_observations(state):
    return [copy.deepcopy(state) for _ in range(2)]
