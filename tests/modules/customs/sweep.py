def get_initial_state(): return {"n":6,"p":0,"sc":[0,0]}
def get_current_player(s): return -4 if s["n"]==0 else s["p"]
def get_legal_actions(s): return [str(t) for t in (1,2) if t<=s["n"]]
def apply_action(s,a):
    sc=list(s["sc"]); sc[s["p"]]+=int(a)
    return {"n":s["n"]-int(a),"p":1-s["p"],"sc":sc}
def get_rewards(s):
    if s["n"]: return [0,0]
    d=s["sc"][0]-s["sc"][1]; d=(d>0)-(d<0)
    return [d,-d]
def get_observations(s): return [dict(s),dict(s)]
def get_player_name(p): return str(p)
