import random
def get_initial_state():
    return {"card": None, "moves": []}
def get_current_player(s):
    if s["card"] is None:
        return -1
    return [0, 1, 0, -4][len(s["moves"])]
def get_player_name(p):
    return str(p)
def get_legal_actions(s):
    if s["card"] is None:
        return ["0", "1", "2"]
    return [["0", "1"], ["0", "1"], ["0", "1", "2"], []][len(s["moves"])]
def apply_action(s, a):
    if s["card"] is None:
        return {"card": int(a), "moves": []}
    return {"card": s["card"], "moves": s["moves"] + [int(a)]}
def get_rewards(s):
    if len(s["moves"]) < 3:
        return [0, 0]
    peeked, stake, guess = s["moves"]
    gain = (2 if guess == s["card"] else -1) * (stake + 1) - peeked
    return [gain, -gain]
def get_observations(s):
    shown = s["moves"] == [1]
    return [{"card": s["card"] if shown and p == 0 else None, "moves": list(s["moves"])} for p in (0, 1)]
def resample_history(history, player):
    known = [obs["card"] for obs, _ in history if obs["card"] is not None]
    card = known[0] if known else random.randrange(3)
    return [str(card)] + [str(m) for m in history[-1][0]["moves"]]
