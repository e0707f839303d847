import random

NUM_BIDDERS = 3
MAX_VALUE = 10


def get_initial_state():
    """Each bidder gets a private value and makes one sealed bid. Ties are drawn by lot."""
    return {"values": [], "bids": [], "winner": None}


def apply_action(state, action):
    values, bids, winner = state["values"][:], state["bids"][:], state["winner"]
    key, number = action.split("=")
    if key == "value":
        values.append(int(number))
    elif key == "bid":
        bids.append(int(number))
    elif key == "winner":
        winner = int(number)
    else:
        raise ValueError("bad action " + action)
    return dict(values=values, bids=bids, winner=winner)


def get_current_player(state):
    if state["winner"] is not None:
        return -4
    if len(state["values"]) < NUM_BIDDERS or len(state["bids"]) == NUM_BIDDERS:
        return -1
    return len(state["bids"])


def get_player_name(player_id):
    return "Auctioneer" if player_id < 0 else "Bidder " + "ABC"[player_id]


def get_rewards(state):
    rewards = [0.0] * NUM_BIDDERS
    w = state["winner"]
    if w is not None:
        rewards[w] = float(state["values"][w] - state["bids"][w])
    return rewards


def get_legal_actions(state):
    if state["winner"] is not None:
        return []
    if len(state["values"]) < NUM_BIDDERS:
        return [f"value={v}" for v in range(1, MAX_VALUE + 1)]
    if len(state["bids"]) < NUM_BIDDERS:
        return [f"bid={b}" for b in range(state["values"][len(state["bids"])])]
    top = max(state["bids"])
    return [f"winner={i}" for i, b in enumerate(state["bids"]) if b == top]


def get_observations(state):
    observations = []
    for i in range(NUM_BIDDERS):
        observations.append({
            "value": state["values"][i] if i < len(state["values"]) else None,
            "bid": state["bids"][i] if i < len(state["bids"]) else None,
            "winner": state["winner"],
        })
    return observations


def resample_history(obs_action_history, player_id):
    values = [random.randint(1, MAX_VALUE) for _ in range(NUM_BIDDERS)]
    values[player_id] = obs_action_history[0][0]["value"]
    return [f"value={v}" for v in values] + [f"bid={random.randrange(v)}" for v in values[:player_id]]
