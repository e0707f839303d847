import copy

COLORS = ["red", "green", "yellow", "blue"]
TRACK = 20
HOME = 22
TOKENS = 2
START = {"red": 0, "green": 5, "yellow": 10, "blue": 15}
MAX_TURNS = 240


def get_initial_state():
    state = {}
    state["tokens"] = {color: [-1] * TOKENS for color in COLORS}  # -1 means in the yard
    state["turn"] = "red"
    state["die"] = 0
    state["winner"] = ""
    state["turn_count"] = 0
    return state


def get_current_player(state):
    if state["winner"] != "" or state["turn_count"] >= MAX_TURNS:
        return -4
    if state["die"] == 0:
        return -1
    return COLORS.index(state["turn"])


def get_player_name(player_id):
    if player_id < 0:
        return "Chance"
    return COLORS[player_id].capitalize()


def get_legal_actions(state):
    if get_current_player(state) == -4:
        return []
    if state["die"] == 0:
        return [str(i) for i in range(1, 7)]
    actions = []
    for i, pos in enumerate(state["tokens"][state["turn"]]):
        if pos == -1:
            if state["die"] == 6:
                actions.append(f"enter token{i}")
        elif pos + state["die"] <= HOME:
            actions.append(f"advance token{i}")
    if len(actions) == 0:
        actions.append("skip")
    return actions


def apply_action(state, action):
    new_state = copy.deepcopy(state)
    if action.isdigit():
        new_state["die"] = int(action)
        return new_state
    color = state["turn"]
    if action != "skip":
        i = int(action[-1])
        pos = 0 if action.startswith("enter") else state["tokens"][color][i] + state["die"]
        new_state["tokens"][color][i] = pos
        square = (START[color] + pos) % TRACK
        if pos < TRACK and square not in START.values():
            for other, tokens in new_state["tokens"].items():
                for j in range(TOKENS):
                    if other != color and 0 <= tokens[j] < TRACK and (START[other] + tokens[j]) % TRACK == square:
                        tokens[j] = -1
        if new_state["tokens"][color] == [HOME] * TOKENS:
            new_state["winner"] = color
    if state["die"] != 6:
        new_state["turn"] = COLORS[(COLORS.index(color) + 1) % 4]
    new_state["die"] = 0
    new_state["turn_count"] += 1
    return new_state


def get_rewards(state):
    if not state["winner"]:
        return [0.0, 0.0, 0.0, 0.0]
    return [1.0 if color == state["winner"] else -1 / 3 for color in COLORS]


def get_observations(state):
    return [copy.deepcopy(state) for _ in COLORS]
