def turned(discs, sq, p):
    got = []
    if discs[sq] == ".":
        for dy, dx in ((0, 1), (1, 0), (0, -1), (-1, 0), (1, 1), (1, -1), (-1, 1), (-1, -1)):
            ray = [(sq // 4 + k * dy, sq % 4 + k * dx) for k in (1, 2, 3)]
            ray = [4 * y + x for y, x in ray if y in range(4) and x in range(4)]
            text = "".join(discs[i] for i in ray)
            rest = text.lstrip("BW"[1 - p])
            if rest.startswith("BW"[p]):
                got += ray[:len(text) - len(rest)]
    return got


def get_initial_state():
    return {"discs": ".....WB..BW.....", "turn": 0}


def apply_action(state, action):
    p = state["turn"]
    mine = turned(state["discs"], int(action), p) + [int(action)]
    discs = "".join("BW"[p] if i in mine else ch for i, ch in enumerate(state["discs"]))
    able = [q for q in (1 - p, p) if any(turned(discs, s, q) for s in range(16))]
    return {"discs": discs, "turn": able[0] if able else -4}


def get_current_player(state):
    return state["turn"]


def get_player_name(player_id):
    return f"player_{player_id}"


def get_rewards(state):
    b, w = state["discs"].count("B"), state["discs"].count("W")
    if state["turn"] != -4 or b == w:
        return [0.0, 0.0]
    return [1.0, -1.0] if b > w else [-1.0, 1.0]


def get_legal_actions(state):
    if state["turn"] == -4:
        return []
    return [str(s) for s in range(16) if turned(state["discs"], s, state["turn"])]


def get_observations(state):
    return [dict(state), dict(state)]
