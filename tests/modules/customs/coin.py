import random
ODDS = {"good": 0.8, "bad": 0.2}
N = 10
def get_initial_state(): return {"coin": None, "moves": ()}
def get_current_player(s):
    return -1 if s["coin"] is None else -4 if len(s["moves"]) == N else len(s["moves"]) % 2
def get_legal_actions(s):
    p = get_current_player(s)
    return list(ODDS) if p == -1 else [] if p == -4 else ["buy", "wait"]
def get_chance_outcomes(s): return list(ODDS.items())
def apply_action(s, a):
    return {"coin": a, "moves": ()} if s["coin"] is None else {"coin": s["coin"], "moves": s["moves"] + (a,)}
def get_rewards(s):
    if len(s["moves"]) < N: return [0.0, 0.0]
    d = (s["moves"][::2].count("buy") - s["moves"][1::2].count("buy")) * (1.0 if s["coin"] == "good" else -2.0)
    return [d, -d]
def get_observations(s): return [{"moves": s["moves"]}] * 2
def get_player_name(p): return str(p)
def resample_history(history, player):
    moves = list(history[-1][0]["moves"])
    return random.choices(list(ODDS), list(ODDS.values())) + moves
