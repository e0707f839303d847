
import random
def get_initial_state():
    deck=[4,3,2,1]
    return {"card":deck[random.randrange(4)],"call":None}
def get_current_player(s): return 0 if s["call"] is None else -4
def get_legal_actions(s): return ["high","low"] if s["call"] is None else []
def apply_action(s,a): return {**s,"call":a}
def get_rewards(s): return [0] if s["call"] is None else [1 if (s["card"]<3)==(s["call"]=="high") else -1]
def get_observations(s): return [f"Your card is {s['card']}"]

def get_player_name(p): return {-1:"chance",-4:"terminal"}.get(p,f"p{p}")
