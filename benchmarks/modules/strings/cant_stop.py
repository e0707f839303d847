"""A small Can't Stop: four-sided dice, columns 2 to 8, two runners, two columns to win."""
import copy

HEIGHTS = {2: 2, 3: 3, 4: 4, 5: 5, 6: 4, 7: 3, 8: 2}
RUNNERS = 2
COLUMNS_TO_WIN = 2
TURN_LIMIT = 40


def get_initial_state():
    return {
        "progress": [dict.fromkeys(HEIGHTS, 0), dict.fromkeys(HEIGHTS, 0)],
        "claimed": {},
        "runners": {},
        "dice": [],
        "phase": "roll",
        "player": 0,
        "turns": 0,
        "winner": None,
    }


def _advance(state, runners, column):
    """Move a runner one step if that is possible, and say whether it was."""
    if column in state["claimed"]:
        return False
    if column not in runners and len(runners) >= RUNNERS:
        return False
    height = runners.get(column, state["progress"][state["player"]][column])
    if height >= HEIGHTS[column]:
        return False
    runners[column] = height + 1
    return True


def _choices(state):
    a, b, c, d = state["dice"]
    found = set()
    for pair in ((a + b, c + d), (a + c, b + d), (a + d, b + c)):
        for order in (pair, pair[::-1]):
            trial = dict(state["runners"])
            used = [col for col in order if _advance(state, trial, col)]
            if used:
                found.add(tuple(sorted(used)))
    return sorted(found)


def _next_turn(state):
    state["runners"] = {}
    state["dice"] = []
    state["player"] = 1 - state["player"]
    state["turns"] += 1
    over = state["winner"] is not None or state["turns"] >= TURN_LIMIT
    state["phase"] = "over" if over else "roll"


def get_current_player(state):
    return {"over": -4, "roll": -1}.get(state["phase"], state["player"])


def get_legal_actions(state):
    if state["phase"] == "roll":
        return ["d1", "d2", "d3", "d4"]
    if state["phase"] == "choose":
        return ["advance " + "+".join(map(str, cols)) for cols in _choices(state)]
    if state["phase"] == "decide":
        return ["continue", "stop"]
    return []


def apply_action(state, action):
    s = copy.deepcopy(state)
    me = s["player"]
    if s["phase"] == "roll":
        s["dice"].append(int(action[1]))
        if len(s["dice"]) == 4:
            if _choices(s):
                s["phase"] = "choose"
            else:
                _next_turn(s)
    elif s["phase"] == "choose":
        for column in action[len("advance "):].split("+"):
            _advance(s, s["runners"], int(column))
        s["dice"] = []
        s["phase"] = "decide"
    elif action == "continue":
        s["phase"] = "roll"
    else:
        for column, height in s["runners"].items():
            s["progress"][me][column] = height
            if height == HEIGHTS[column]:
                s["claimed"][column] = me
        if sum(1 for owner in s["claimed"].values() if owner == me) >= COLUMNS_TO_WIN:
            s["winner"] = me
        _next_turn(s)
    return s


def get_rewards(state):
    if state["winner"] is None:
        return [0.0, 0.0]
    return [1.0, -1.0] if state["winner"] == 0 else [-1.0, 1.0]


def get_observations(state):
    return [copy.deepcopy(state) for _ in (0, 1)]


def get_player_name(player_id):
    return "dice" if player_id == -1 else f"climber {player_id}"
