def get_initial_state(): return {"stones": 7, "turn": 0}
def get_current_player(s): return -4 if s["stones"] == 0 else s["turn"]
def get_legal_actions(s): return [str(t) for t in (1, 2, 3) if t <= s["stones"]]
def apply_action(s, a): return {"stones": s["stones"] - int(a), "turn": 1 - s["turn"]}
def get_rewards(s): return [0, 0] if s["stones"] else [1, -1] if s["turn"] == 1 else [-1, 1]
def get_observations(s): return [dict(s), dict(s)]
def get_player_name(p): return ["white", "black"][p] if p >= 0 else "none"
