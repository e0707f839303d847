"""
Martian Dice (2 players, 4 turns each, player 0 first)

A turn starts by rolling 13 dice with the faces tank, ray, ray, human, cow,
chicken. Tanks are always set aside at once. The player then takes all dice of
one face showing; rays can be taken again and again, but each kind of earthling
only once per turn. After taking, the player rolls the rest or stops. If nothing
can be taken or no dice are left, the player must stop.
On stopping with at least as many rays as tanks, each earthling scores 1, with a
bonus of 3 for having all three kinds. Otherwise the turn scores 0.
The higher total wins (+1/-1), and equal totals draw.
"""
import random
import copy

FACES = ["tank", "ray", "ray", "human", "cow", "chicken"]
EARTHLINGS = ["human", "cow", "chicken"]
NUM_DICE = 13
TURNS_EACH = 4
TARGET_SCORE = 25


def roll_dice(state):
    n = NUM_DICE - sum(state["kept"].values())
    state["showing"] = {"ray": 0, "human": 0, "cow": 0, "chicken": 0}
    for i in range(n):
        face = random.choice(FACES)
        if face == "tank":
            state["kept"]["tank"] += 1
        else:
            state["showing"][face] += 1
    state["phase"] = "take"


def start_turn(state):
    state["kept"] = {"tank": 0, "ray": 0, "human": 0, "cow": 0, "chicken": 0}
    roll_dice(state)


def get_initial_state():
    state = {"scores": {"p0": 0, "p1": 0}, "player": 0, "turns_done": 0}
    start_turn(state)
    return state


def apply_action(state, action):
    state = copy.deepcopy(state)
    if action.startswith("take_"):
        face = action[5:]
        state["kept"][face] += state["showing"][face]
        state["showing"] = {}
        state["phase"] = "decide"
    elif action == "roll":
        roll_dice(state)
    elif action == "stop":
        kept = state["kept"]
        points = 0
        if kept["ray"] >= kept["tank"]:
            for e in EARTHLINGS:
                points += kept[e]
            if kept["human"] > 0 and kept["cow"] > 0 and kept["chicken"] > 0:
                points += 3
        state["scores"][f"p{state['player']}"] += points
        state["turns_done"] += 1
        if state["turns_done"] >= 2 * TURNS_EACH:
            state["phase"] = "end"
        else:
            state["player"] = 1 - state["player"]
            start_turn(state)
    return state


def get_current_player(state):
    if state["phase"] == "end":
        return -4
    else:
        return state["player"]


def get_player_name(player):
    if player < 0:
        return "terminal"
    return "Martian " + str(player + 1)


def get_rewards(state):
    if state["phase"] != "end":
        return [0.0, 0.0]
    if state["scores"]["p0"] > state["scores"]["p1"]:
        return [1.0, -1.0]
    elif state["scores"]["p0"] < state["scores"]["p1"]:
        return [-1.0, 1.0]
    else:
        return [0.0, 0.0]


def get_legal_actions(state):
    if state["phase"] == "end":
        return []
    actions = []
    if state["phase"] == "take":
        for face, count in state["showing"].items():
            if count == 0:
                continue
            if face in EARTHLINGS and state["kept"][face] > 0:
                continue
            actions.append(f"take_{face}")
        if len(actions) == 0:
            actions.append("stop")
    else:
        if sum(state["kept"].values()) < NUM_DICE:
            actions.append("roll")
        actions.append("stop")
    return actions


def get_observations(state):
    return [copy.deepcopy(state), copy.deepcopy(state)]
