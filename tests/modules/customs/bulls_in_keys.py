import itertools
CODES = ["".join(p) for p in itertools.permutations("123", 2)]
def get_initial_state():
    return {"code": None, "guesses": []}
def over(s):
    return s["code"] in s["guesses"] or len(s["guesses"]) == 2
def get_current_player(s):
    return -1 if s["code"] is None else -4 if over(s) else 0
def get_legal_actions(s):
    return [] if over(s) else list(CODES)
def apply_action(s, a):
    if s["code"] is None:
        return {"code": a, "guesses": []}
    return {"code": s["code"], "guesses": s["guesses"] + [a]}
def get_rewards(s):
    return [float(s["code"] in s["guesses"])]
def score(code, guess):
    bulls = sum(a == b for a, b in zip(code, guess))
    return bulls, len(set(code) & set(guess)) - bulls
def get_observations(s):
    if not s["guesses"]:
        return ["Make a guess"]
    bulls, cows = score(s["code"], s["guesses"][-1])
    return [{"last": {"Bulls": bulls, "Cows": cows}}]
def get_player_name(p):
    return str(p)
