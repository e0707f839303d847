CARDS = ["1", "2", "3"]
def get_initial_state(): return {"cards": [], "bets": []}
def get_current_player(s):
    if len(s["cards"]) < 3: return -1
    return -4 if len(s["bets"]) == 3 else len(s["bets"])
def get_legal_actions(s):
    p = get_current_player(s)
    if p == -1: return [c for c in CARDS if int(c) not in s["cards"]]
    return [] if p == -4 else ["0", "1"]
def apply_action(s, a):
    if get_current_player(s) == -1: return {"cards": s["cards"] + [int(a)], "bets": []}
    return {"cards": s["cards"], "bets": s["bets"] + [int(a)]}
def get_rewards(s):
    if get_current_player(s) != -4: return [0, 0, 0]
    live = [p for p in range(3) if s["bets"][p]] or [0, 1, 2]
    win = max(live, key=lambda p: s["cards"][p])
    r = [-1 - b for b in s["bets"]]
    r[win] += 3 + sum(s["bets"])
    return r
def get_observations(s):
    return [{"card": s["cards"][p] if p < len(s["cards"]) else None, "turn": len(s["bets"]), "last_bet": s["bets"][-1] if s["bets"] else None} for p in range(3)]
def get_player_name(p): return f"player_{p}"
