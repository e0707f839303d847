import random, itertools
# board: two cards, then the bets (0 none, 1 pass, 2 bet)
def initial_states(): return [{"board": [a, b, 0, 0, 0], "current_player": 1} for a, b in itertools.permutations((1, 2, 3), 2)]
def initial_state(): return initial_states()[0]
def bets(s): return [x for x in s["board"][2:] if x]
def is_terminal(s): b = bets(s); return len(b) == 3 or (len(b) == 2 and b != [1, 2])
def legal_actions(s): return [] if is_terminal(s) else [1, 2]
def apply_action(s, a):
    b = list(s["board"]); b[2 + len(bets(s))] = a
    return {"board": b, "current_player": 3 - s["current_player"]}
def returns(s):
    if not is_terminal(s): return {1: 0, 2: 0}
    b = bets(s)
    if b[-2:] == [2, 1]: x = 1 if len(b) == 2 else -1
    else: x = (2 if 2 in b else 1) * (1 if s["board"][0] > s["board"][1] else -1)
    return {1: x, 2: -x}
def observation(s, p):
    b = list(s["board"]); b[2 - p] = -1
    return b
def infer_states(o, p):
    turn = 1 + sum(x > 0 for x in o[2:]) % 2
    return [{"board": [c if x == -1 else x for x in o], "current_player": turn} for c in (1, 2, 3) if c != o[p - 1]]
