def get_initial_state():
    return {"card": None, "next": None, "guess": None}
def get_current_player(s):
    if s["card"] is None: return -1
    if s["guess"] is None: return 0
    return -1 if s["next"] is None else -4
def get_legal_actions(s):
    p = get_current_player(s)
    if p == -4: return []
    return ["higher", "lower"] if p == 0 else [str(c) for c in (1, 2, 3, 4) if c != s["card"]]
def apply_action(s, a):
    if s["card"] is None: return {**s, "card": int(a)}
    if s["guess"] is None: return {**s, "guess": a}
    return {**s, "next": int(a)}
def get_rewards(s):
    if s["next"] is None: return [0]
    return [1 if (s["next"] > s["card"]) == (s["guess"] == "higher") else -1]
def get_observations(s):
    return [{"card": s["card"]}]
def get_player_name(p):
    return str(p)
