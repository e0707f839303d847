import itertools
# A cave of 5 rooms in a ring of tunnels. The pit and the wumpus are in two of rooms 2, 3, 4. Listen in room 0 or 1, then shoot.
NEAR = {"0": (2, 3), "1": (3, 4)}
def get_initial_state():
    return {"pit": None, "wumpus": None, "room": None, "shot": None}
def get_current_player(s):
    return -1 if s["pit"] is None else -4 if s["shot"] is not None else 0
def get_legal_actions(s):
    if s["pit"] is None:
        return [f"{p},{w}" for p, w in itertools.permutations((2, 3, 4), 2)]
    if s["shot"] is not None:
        return []
    return ["go 0", "go 1"] if s["room"] is None else ["shoot 2", "shoot 3", "shoot 4"]
def apply_action(s, a):
    s = dict(s)
    if s["pit"] is None:
        s["pit"], s["wumpus"] = map(int, a.split(","))
    elif s["room"] is None:
        s["room"] = a[-1]
    else:
        s["shot"] = int(a[-1])
    return s
def get_rewards(s):
    return [0.0 if s["shot"] is None else 1.0 if s["shot"] == s["wumpus"] else -1.0]
def get_observations(s):
    near = NEAR.get(s["room"], ())
    stench, breeze = s["pit"] in near, s["wumpus"] in near
    return [{"room": s["room"], "percepts": ["breeze"] * breeze + ["stench"] * stench}]
def get_player_name(p):
    return str(p)
