import numpy as np
def get_initial_state(): return {"calls":[],"die":int(np.random.default_rng().choice([1,2,3],size=2,replace=False,shuffle=False)[0])}
def get_current_player(s): return -4 if len(s["calls"])==2 else len(s["calls"])
def get_legal_actions(s): return [] if len(s["calls"])==2 else ["0","1"]
def apply_action(s,a):
    die=s["die"]
    #ROLL
    return {"calls":s["calls"]+[int(a)],"die":die}
def get_rewards(s):
    if len(s["calls"])<2: return [0.,0.]
    return [1.,-1.] if (sum(s["calls"])+s["die"])%3==0 else [-1.,1.]
def get_observations(s): return [dict(s),dict(s)]
def get_player_name(p): return str(p)
