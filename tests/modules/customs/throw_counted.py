
from collections import defaultdict
NAMES=["rock","paper","scissors"]
def get_initial_state(): return {"moves":[],"shown":defaultdict(int)}
def get_current_player(s): return [0,1,-4][len(s["moves"])]
def get_legal_actions(s): return [] if len(s["moves"])==2 else ["0","1","2"]
def apply_action(s,a):
    shown=s["shown"].copy()
    # moves are counted only once both have chosen
    if len(s["moves"])==1: shown[NAMES[int(a)]]+=1
    return {"moves":s["moves"]+[int(a)],"shown":shown}
def get_rewards(s):
    if len(s["moves"])<2: return [0,0]
    w=[0,1,-1][(s["moves"][0]-s["moves"][1])%3]
    return [w,-w]
def get_observations(s): return [{"turn":len(s["moves"]),"shown":s["shown"]}]*2
def get_player_name(p): return str(p)
