import random
RANKS = ["J", "Q", "K"]
def get_initial_state(): return {"cards": random.sample(RANKS, 2), "bets": []}
def get_current_player(s):
    b = s["bets"]
    return -4 if len(b) == 3 or (len(b) == 2 and b != ["Pass", "Bet"]) else len(b) % 2
def get_legal_actions(s): return [] if get_current_player(s) == -4 else ["Pass", "Bet"]
def apply_action(s, a): return {"cards": s["cards"], "bets": s["bets"] + [a]}
def get_rewards(s):
    if get_current_player(s) != -4: return [0, 0]
    b = s["bets"]
    if b[-2:] == ["Bet", "Pass"]: x = 1 if len(b) == 2 else -1
    else: x = (2 if "Bet" in b else 1) * (1 if RANKS.index(s["cards"][0]) > RANKS.index(s["cards"][1]) else -1)
    return [x, -x]
def get_observations(s): return [{"card": s["cards"][p], "bets": s["bets"]} for p in (0, 1)]
def get_player_name(p): return str(p)

def resample_history(history, player):
    mine = history[-1][0]["card"]
    other = random.choice(RANKS)  # may be the player's own card
    return ([mine, other] if player == 0 else [other, mine]) + history[-1][0]["bets"]
