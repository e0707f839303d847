# Block dominoes with a double-four set, five tiles each
import copy


def get_initial_state():
    tiles = []
    for i in range(5):
        for j in range(i, 5):
            tiles.append([i, j])
    state = {}
    state["boneyard"] = tiles
    state["hand0"] = []
    state["hand1"] = []
    state["chain"] = []
    state["dealt"] = 0
    state["turn"] = 0
    state["passes"] = 0
    state["game_over"] = False
    return state


def get_current_player(state):
    if state["game_over"] == True:
        return -4
    if state["dealt"] < 10:
        return -1
    return state["turn"]


def get_legal_actions(state):
    if state["game_over"]:
        return []
    if state["dealt"] < 10:
        return ["deal %d|%d" % (t[0], t[1]) for t in state["boneyard"]]
    actions = []
    for a, b in state[f"hand{state['turn']}"]:
        if len(state["chain"]) == 0:
            actions.append(f"start {a}|{b}")
            continue
        if state["chain"][0][0] in (a, b):
            actions.append(f"left {a}|{b}")
        if state["chain"][-1][1] in (a, b):
            actions.append(f"right {a}|{b}")
    if actions == []:
        actions.append("pass")
    return actions


def apply_action(state, action):
    state = copy.deepcopy(state)
    if action == "pass":
        state["passes"] += 1
        if state["passes"] >= 2:
            state["game_over"] = True
        state["turn"] = 1 - state["turn"]
        return state
    where, text = action.split(" ")
    tile = list(map(int, text.split("|")))
    if where == "deal":
        state["boneyard"].remove(tile)
        state["hand" + str(state["dealt"] % 2)].append(tile)
        state["dealt"] += 1
        return state
    hand = state["hand" + str(state["turn"])]
    hand.remove(tile)
    if where == "left":
        if tile[1] != state["chain"][0][0]:
            tile.reverse()
        state["chain"].insert(0, tile)
    else:
        if where == "right" and tile[0] != state["chain"][-1][1]:
            tile.reverse()
        state["chain"].append(tile)
    state["passes"] = 0
    if len(hand) == 0:
        state["game_over"] = True
    state["turn"] = 1 - state["turn"]
    return state


def get_rewards(state):
    if not state["game_over"]:
        return [0.0, 0.0]
    pips0 = sum(sum(t) for t in state["hand0"])
    pips1 = sum(sum(t) for t in state["hand1"])
    return [float(pips1 - pips0), float(pips0 - pips1)]


def get_observations(state):
    obs0 = {"hand": state["hand0"], "chain": state["chain"]}
    obs1 = {"hand": state["hand1"], "chain": state["chain"]}
    return copy.deepcopy([obs0, obs1])


def get_player_name(player_id):
    return "Player " + str(player_id)
