def get_initial_state():
    return {"at": 0, "paid": None}
def get_current_player(s):
    return -4 if s["paid"] else s["at"]
def get_legal_actions(s):
    return [] if s["paid"] else ["small", "large", "split", "pass"]
def apply_action(s, a):
    me, paid = s["at"], [0] * 5
    if a == "pass" and me < 4:
        return {"at": me + 1, "paid": None}
    paid[me] = {"small": 1, "large": 3, "split": 2, "pass": 0}[a] * (me + 1)
    return {"at": me, "paid": paid}
def get_rewards(s):
    return list(s["paid"] or [0] * 5)
def get_observations(s):
    return [s["at"]] * 5
def get_player_name(p):
    return str(p)
