import random

PACK = ["1H", "2H", "3H", "4H", "1S", "2S", "3S", "4S"]


def get_initial_state():
    dealt = random.sample(PACK, 6)
    return {"held": {c: i // 3 for i, c in enumerate(dealt)}, "table": None, "seat": 0, "taken": []}


def hand(state, p):
    return sorted(c for c, o in state["held"].items() if o == p)


def apply_action(state, action):
    held = {c: o for c, o in state["held"].items() if c != action}
    led, p = state["table"], state["seat"]
    if not led:
        return dict(state, held=held, table=action, seat=1 - p)
    top = max(c for c in (led, action) if c.endswith(led[1]))
    taker = p if top == action else 1 - p
    return {"held": held, "table": None, "seat": taker, "taken": state["taken"] + [taker]}


def get_current_player(state):
    return state["seat"] if state["held"] else -4


def get_player_name(player_id):
    return "terminal" if player_id == -4 else f"player_{player_id}"


def get_rewards(state):
    return [0.0 if state["held"] else 2.0 * state["taken"].count(p) - 3 for p in (0, 1)]


def get_legal_actions(state):
    cards = hand(state, state["seat"])
    return [c for c in cards if state["table"] and c[1] == state["table"][1]] or cards


def get_observations(state):
    won = [state["taken"].count(p) for p in (0, 1)]
    return [{"hand": hand(state, p), "lead": state["table"], "tricks": won[:]} for p in (0, 1)]
