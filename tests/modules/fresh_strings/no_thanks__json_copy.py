import json

NUM_PLAYERS = 3
LOWEST, HIGHEST = 3, 20
CARDS_REMOVED = 5
STARTING_CHIPS = 7


def get_initial_state():
    return {
        "deck": list(range(LOWEST, HIGHEST + 1)),
        "face_up": None,
        "pot": 0,
        "players": [{"chips": STARTING_CHIPS, "cards": []} for _ in range(NUM_PLAYERS)],
        "active": 0,
    }


def apply_action(state, action):
    state = json.loads(json.dumps(state))
    me = state["players"][state["active"]]
    if action.startswith("flip"):
        card = int(action.replace("flip ", ""))
        state["deck"].remove(card)
        state["face_up"] = card
    elif action == "no thanks":
        me["chips"] -= 1
        state["pot"] += 1
        state["active"] = (state["active"] + 1) % NUM_PLAYERS
    elif action == "take":
        me["cards"].append(state["face_up"])
        me["chips"] += state["pot"]
        state["pot"] = 0
        state["face_up"] = None
    return state


def get_current_player(state):
    if state["face_up"] is not None:
        return state["active"]
    return -4 if len(state["deck"]) <= CARDS_REMOVED else -1


def get_player_name(player_id):
    return "Deck" if player_id < 0 else "Player %d" % (player_id + 1)


def score(player):
    # only the lowest card of each run counts
    return sum(c for c in player["cards"] if c - 1 not in player["cards"]) - player["chips"]


def get_rewards(state):
    if get_current_player(state) != -4:
        return [0.0] * NUM_PLAYERS
    scores = list(map(score, state["players"]))
    best = min(scores)
    return [1.0 / scores.count(best) if s == best else 0.0 for s in scores]


def get_legal_actions(state):
    player = get_current_player(state)
    if player == -4:
        return []
    if player == -1:
        return [f"flip {c}" for c in state["deck"]]
    if state["players"][player]["chips"] > 0:
        return ["take", "no thanks"]
    return ["take"]


def get_observations(state):
    return [json.loads(json.dumps(state)) for _ in range(NUM_PLAYERS)]
