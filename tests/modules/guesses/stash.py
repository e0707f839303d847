"""Player 0 secretly adds coins one by one (at most 10) and stops. Player 1 guesses the number."""
import random
def get_initial_state():
    return {"coins": 0, "done": False, "guess": None}
def get_current_player(s):
    return -4 if s["guess"] is not None else 1 if s["done"] else 0
def get_player_name(p):
    return str(p)
def get_legal_actions(s):
    if s["guess"] is not None:
        return []
    if s["done"]:
        return [str(n) for n in range(11)]
    return ["add", "stop"] if s["coins"] < 10 else ["stop"]
def apply_action(s, a):
    if a == "add":
        return dict(s, coins=s["coins"] + 1)
    if a == "stop":
        return dict(s, done=True)
    return dict(s, guess=int(a))
def get_rewards(s):
    if s["guess"] is None:
        return [0, 0]
    return [-1, 1] if s["guess"] == s["coins"] else [1, -1]
def get_observations(s):
    return [{"coins": s["coins"], "done": s["done"]}, {"done": s["done"]}]
def resample_history(history, player):
    if player == 0:
        return ["add"] * history[-1][0]["coins"]
    s, actions = get_initial_state(), []
    while get_current_player(s) != 1:
        actions.append(random.choice(get_legal_actions(s)))
        s = apply_action(s, actions[-1])
    return actions
