CODES = ["aa", "ab", "ba", "bb"]
def get_initial_state(): return {"code": None, "guesses": []}
def _over(s): return len(s["guesses"]) == 2 or s["code"] in s["guesses"]
def get_current_player(s): return -1 if s["code"] is None else -4 if _over(s) else 0
def get_legal_actions(s): return [] if _over(s) else list(CODES)
def apply_action(s, a):
    return {"code": a, "guesses": []} if s["code"] is None else {"code": s["code"], "guesses": s["guesses"] + [a]}
def get_rewards(s): return [int(s["code"] in s["guesses"])]
def _pegs(code, g):
    black = sum(x == y for x, y in zip(code, g))
    white = sum(min(code.count(x), g.count(x)) for x in "ab")
    return black, white
def get_observations(s):
    out = []
    for g in s["guesses"]:
        black, white = _pegs(s["code"], g)
        out.append({"guess": g, "black": black, "white": white})
    return [{"rows": out}]
def get_player_name(p): return "me"
