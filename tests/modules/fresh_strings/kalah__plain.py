PITS = 6
SEEDS = 4
STORES = {0: 6, 1: 13}


def get_initial_state():
    return {"pits": ([SEEDS] * PITS + [0]) * 2, "player": 0, "done": False}


def apply_action(state, action):
    pits = list(state["pits"])
    player = state["player"]
    idx = int(action.split()[-1]) + 7 * player
    seeds, pits[idx] = pits[idx], 0
    if seeds == 0:
        raise ValueError("Cannot sow from an empty pit")
    while seeds > 0:
        idx = (idx + 1) % 14
        if idx == STORES[1 - player]:
            continue
        pits[idx] += 1
        seeds -= 1

    # capture
    if idx in range(7 * player, 7 * player + PITS) and pits[idx] == 1 and pits[12 - idx] > 0:
        pits[STORES[player]] += pits[12 - idx] + 1
        pits[idx] = pits[12 - idx] = 0

    done = sum(pits[:6]) == 0 or sum(pits[7:13]) == 0
    if done:
        pits[6] += sum(pits[:6])
        pits[13] += sum(pits[7:13])
        pits[:6] = [0] * 6
        pits[7:13] = [0] * 6
    if idx != STORES[player]:
        player = 1 - player
    return {"pits": pits, "player": player, "done": done}


def get_current_player(state):
    if state["done"]:
        return -4
    return state["player"]


def get_player_name(player_id):
    return "South" if player_id == 0 else "North"


def get_rewards(state):
    a, b = state["pits"][6], state["pits"][13]
    if not state["done"] or a == b:
        return [0.0, 0.0]
    return [1.0, -1.0] if a > b else [-1.0, 1.0]


def get_legal_actions(state):
    if state["done"]:
        return []
    offset = 7 * state["player"]
    return [f"sow {i}" for i in range(PITS) if state["pits"][offset + i] > 0]


def get_observations(state):
    return [dict(state), dict(state)]
