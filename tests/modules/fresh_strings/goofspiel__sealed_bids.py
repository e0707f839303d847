import random
from typing import Any, Dict, List

NUM_CARDS = 6
State = Dict[str, Any]


def get_initial_state() -> State:
    cards = list(range(1, NUM_CARDS + 1))
    return {"hands": [cards[:], cards[:]], "prizes": cards[:], "prize": None,
            "sealed": None, "points": [0.0, 0.0], "rounds": []}


def _clone(state: State) -> State:
    new = {k: (list(v) if isinstance(v, list) else v) for k, v in state.items()}
    new["hands"] = [list(h) for h in state["hands"]]
    return new


def apply_action(state: State, action: str) -> State:
    s = _clone(state)
    verb, _, number = action.partition(":")
    card = int(number)
    if verb == "prize":
        s["prizes"].remove(card)
        s["prize"] = card
    elif s["sealed"] is None:
        s["sealed"] = card
    else:
        bids = (s["sealed"], card)
        for hand, bid in zip(s["hands"], bids):
            hand.remove(bid)
        winners = [p for p in range(2) if bids[p] == max(bids)]
        for p in winners:
            s["points"][p] += s["prize"] / len(winners)
        s["rounds"].append({"prize": s["prize"], "bids": bids})
        s["prize"] = s["sealed"] = None
    return s


def get_current_player(state: State) -> int:
    if len(state["rounds"]) == NUM_CARDS:
        return -4
    if state["prize"] is None:
        return -1
    return 0 if state["sealed"] is None else 1


def get_player_name(player_id: int) -> str:
    return f"Player {player_id}" if player_id >= 0 else "Chance"


def get_rewards(state: State) -> List[float]:
    if get_current_player(state) != -4:
        return [0.0, 0.0]
    mean = sum(state["points"]) / 2
    return [p - mean for p in state["points"]]


def get_legal_actions(state: State) -> List[str]:
    player = get_current_player(state)
    if player == -4:
        return []
    if player == -1:
        return [f"prize:{c}" for c in state["prizes"]]
    return [f"bid:{c}" for c in state["hands"][player]]


def get_observations(state: State) -> List[State]:
    public = {k: v for k, v in _clone(state).items() if k != "sealed"}
    return [dict(public, my_bid=state["sealed"]), dict(public, my_bid=None)]


def resample_history(obs_action_history, player_id: int) -> List[str]:
    obs = obs_action_history[-1][0]
    actions = []
    for rnd in obs["rounds"]:
        actions.append(f"prize:{rnd['prize']}")
        actions.extend(f"bid:{b}" for b in rnd["bids"])
    actions.append(f"prize:{obs['prize']}")
    if player_id == 1:
        actions.append(f"bid:{random.choice(obs['hands'][0])}")
    return actions
