import copy
import random
from typing import Any, Dict, List

SIZE = 4
SHIPS = [3, 2]
State = Dict[str, Any]


def _cells(action: str, length: int):
    _, r, c, orientation = action.split("_")
    r, c = int(r), int(c)
    return [(r, c + i) if orientation == "H" else (r + i, c) for i in range(length)]


def _placements(occupied, length: int) -> List[str]:
    options = []
    for r in range(SIZE):
        for c in range(SIZE):
            for orientation in "HV":
                action = f"place_{r}_{c}_{orientation}"
                if all(max(cell) < SIZE and cell not in occupied for cell in _cells(action, length)):
                    options.append(action)
    return options


def get_initial_state() -> State:
    return {"ships": [[], []], "placed": [0, 0], "shots": [{}, {}], "turn": 0, "winner": None}


def apply_action(state: State, action: str) -> State:
    s = copy.deepcopy(state)
    p = s["turn"]
    if action.startswith("place"):
        s["ships"][p].extend(_cells(action, SHIPS[s["placed"][p]]))
        s["placed"][p] += 1
        if s["placed"][p] < len(SHIPS):
            return s
    else:
        target = tuple(map(int, action.split("_")[1:]))
        s["shots"][p][target] = "hit" if target in s["ships"][1 - p] else "miss"
        if set(s["ships"][1 - p]).issubset(s["shots"][p]):
            s["winner"] = p
    s["turn"] = 1 - p
    return s


def get_current_player(state: State) -> int:
    return state["turn"] if state["winner"] is None else -4


def get_player_name(player_id: int) -> str:
    return f"Admiral {player_id}"


def get_rewards(state: State) -> List[float]:
    if state["winner"] is None:
        return [0.0, 0.0]
    return [1.0 if p == state["winner"] else -1.0 for p in range(2)]


def get_legal_actions(state: State) -> List[str]:
    if state["winner"] is not None:
        return []
    p = state["turn"]
    if state["placed"][p] < len(SHIPS):
        return _placements(state["ships"][p], SHIPS[state["placed"][p]])
    return [f"fire_{r}_{c}" for r in range(SIZE) for c in range(SIZE) if (r, c) not in state["shots"][p]]


def get_observations(state: State) -> List[State]:
    return [
        {"ships": list(state["ships"][p]), "my_shots": dict(state["shots"][p]), "incoming": list(state["shots"][1 - p])}
        for p in range(2)
    ]


def resample_history(obs_action_history, player_id: int) -> List[str]:
    obs = obs_action_history[-1][0]
    own = [a for _, a in obs_action_history if a is not None]
    if player_id == 0 and len(own) < len(SHIPS):
        return own
    fleets = []
    for first in _placements([], SHIPS[0]):
        for second in _placements(_cells(first, SHIPS[0]), SHIPS[1]):
            cells = _cells(first, SHIPS[0]) + _cells(second, SHIPS[1])
            if all((t in cells) == (res == "hit") for t, res in obs["my_shots"].items()):
                fleets.append([first, second])
    other = random.choice(fleets) + [f"fire_{r}_{c}" for r, c in obs["incoming"]]
    a, b = (own, other) if player_id == 0 else (other, own)
    history = a[:2] + b[:2]
    for i in range(2, len(a)):
        history += a[i:i + 1] + b[i:i + 1]
    return history
