import random
RANKS = ["K", "Q", "J"]
def get_initial_state():
    return {"cards": random.sample(RANKS, 2), "hist": ""}
def get_current_player(s):
    if len(s["cards"]) < 2: return -1
    return -4 if s["hist"] in ("pp", "bb", "pbb", "bp", "pbp") else len(s["hist"]) % 2
def get_legal_actions(s):
    p = get_current_player(s)
    return [] if p == -4 else [c for c in RANKS if c not in s["cards"]] if p == -1 else ["p", "b"]
def apply_action(s, a):
    if len(s["cards"]) < 2: return {**s, "cards": s["cards"] + [a]}
    return {**s, "hist": s["hist"] + a}
def get_rewards(s):
    h = s["hist"]
    if get_current_player(s) != -4: return [0, 0]
    if h == "bp": return [1, -1]
    if h == "pbp": return [-1, 1]
    pot = 1 if h == "pp" else 2
    return [pot, -pot] if RANKS.index(s["cards"][0]) > RANKS.index(s["cards"][1]) else [-pot, pot]
def get_observations(s):
    return [{"card": s["cards"][p] if p < len(s["cards"]) else None, "hist": s["hist"]} for p in (0, 1)]
def get_player_name(p):
    return str(p)
