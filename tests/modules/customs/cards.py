import random
NAMES = ["J", "Q", "K"]
def get_initial_state():
    a, b = random.sample(range(3), 2)
    return {"cards": [a, b], "bets": ""}
def _over(s): return s["bets"] in ("pp", "bp", "bb", "pbp", "pbb")
def get_current_player(s): return -4 if _over(s) else len(s["bets"]) % 2
def get_legal_actions(s): return [] if _over(s) else ["Pass", "Bet"]
def apply_action(s, a): return {"cards": s["cards"], "bets": s["bets"] + a[0].lower()}
def get_rewards(s):
    if not _over(s): return [0, 0]
    b = s["bets"]
    if b == "bp": return [1, -1]
    if b == "pbp": return [-1, 1]
    x = (1 if b == "pp" else 2) * (1 if s["cards"][0] > s["cards"][1] else -1)
    return [x, -x]
def get_observations(s): return [{"card": NAMES[c], "bets": s["bets"]} for c in s["cards"]]
def get_player_name(p): return str(p)
