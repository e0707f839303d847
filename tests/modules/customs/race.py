import random
def get_initial_state(): return {"pos": [0, 0], "turn": 0, "rolling": False}
def get_current_player(s): return -4 if max(s["pos"]) >= 5 else -1 if s["rolling"] else s["turn"]
def get_legal_actions(s): return [] if max(s["pos"]) >= 5 else ["1", "2", "3"] if s["rolling"] else ["walk", "roll"]
def apply_action(s, a):
    if a == "roll": return {**s, "rolling": True}
    pos = list(s["pos"])
    pos[s["turn"]] += 2 if a == "walk" else int(a)
    return {"pos": pos, "turn": 1 - s["turn"], "rolling": False}
def get_rewards(s): return [0, 0] if max(s["pos"]) < 5 else [1, -1] if s["pos"][0] >= 5 else [-1, 1]
def get_observations(s): return [dict(s), dict(s)]
def get_player_name(p): return str(p)
