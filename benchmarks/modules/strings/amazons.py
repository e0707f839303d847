"""Game of the Amazons on a 5x5 board with two amazons each."""

N = 5
DIRS = [(dx, dy) for dx in (-1, 0, 1) for dy in (-1, 0, 1) if dx or dy]


def get_initial_state():
    return {
        "amazons": {"white": [(1, 0), (3, 0)], "black": [(1, 4), (3, 4)]},
        "arrows": [],
        "side": "white",
    }


def to_alg(pos):
    return "abcde"[pos[0]] + "12345"[pos[1]]


def from_alg(text):
    return (ord(text[0]) - 97, int(text[1]) - 1)


def get_legal_actions(state):
    blocked = set(state["arrows"]) | set(state["amazons"]["white"]) | set(state["amazons"]["black"])

    def reach(start, vacated=None):
        squares = []
        for dx, dy in DIRS:
            x, y = start
            while True:
                x += dx
                y += dy
                if x not in range(N) or y not in range(N):
                    break
                if (x, y) in blocked and (x, y) != vacated:
                    break
                squares.append((x, y))
        return squares

    actions = []
    for src in state["amazons"][state["side"]]:
        for dst in reach(src):
            for arrow in reach(dst, vacated=src):
                actions.append(f"{to_alg(src)}-{to_alg(dst)}/{to_alg(arrow)}")
    return actions


def get_current_player(state):
    if len(get_legal_actions(state)) == 0:
        return -4
    return ["white", "black"].index(state["side"])


def apply_action(state, action):
    src, dst, arrow = map(from_alg, action.replace("/", "-").split("-"))
    amazons = {
        colour: [dst if pos == src else pos for pos in positions]
        for colour, positions in state["amazons"].items()
    }
    side = "black" if state["side"] == "white" else "white"
    return {"amazons": amazons, "arrows": [*state["arrows"], arrow], "side": side}


def get_rewards(state):
    if get_legal_actions(state):
        return [0.0, 0.0]
    return [-1.0, 1.0] if state["side"] == "white" else [1.0, -1.0]


def get_observations(state):
    return [state, state]


def get_player_name(player_id):
    return {0: "white", 1: "black"}.get(player_id, "none")
