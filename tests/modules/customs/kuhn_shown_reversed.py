RANKS = ["J", "Q", "K"]
def get_initial_state(): return {"cards": [], "bets": []}
def get_current_player(s):
    if len(s["cards"]) < 2: return -1
    b = s["bets"]
    return -4 if len(b) == 3 or (len(b) == 2 and b != ["Pass", "Bet"]) else len(b) % 2
def get_legal_actions(s):
    p = get_current_player(s)
    return [] if p == -4 else ["deal " + r for r in RANKS if r not in s["cards"]] if p == -1 else ["Pass", "Bet"]
def apply_action(s, a):
    if get_current_player(s) == -1: return {"cards": s["cards"] + [a[5:]], "bets": []}
    return {"cards": s["cards"], "bets": s["bets"] + [a]}
def get_rewards(s):
    if get_current_player(s) != -4: return [0, 0]
    b = s["bets"]
    if b[-2:] == ["Bet", "Pass"]: x = 1 if len(b) == 2 else -1
    else: x = (2 if "Bet" in b else 1) * (1 if RANKS.index(s["cards"][0]) > RANKS.index(s["cards"][1]) else -1)
    return [x, -x]
def get_observations(s): return [{"card": RANKS[2 - RANKS.index(s["cards"][p])] if len(s["cards"]) > p else None, "bets": s["bets"]} for p in (0, 1)]
def get_player_name(p): return str(p)
