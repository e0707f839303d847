import random
def get_initial_state(): return {"at": 0, "p": 0, "over": False}
def get_current_player(s): return -4 if s["over"] else s["p"]
def get_legal_actions(s): return [] if s["over"] else ["walk", "roll"]
def apply_action(s, a):
    at = s["at"] + (1 if a == "walk" else random.randint(1, 3))
    return {"at": at, "p": 1 - s["p"], "over": at >= 5}
def get_rewards(s): return [0, 0] if not s["over"] else [1, -1] if s["p"] else [-1, 1]
def get_observations(s): return [dict(s), dict(s)]
def get_player_name(p): return str(p)
