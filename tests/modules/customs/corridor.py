def get_initial_state(): return {"gold":None,"pos":2,"face":1,"t":0}
def get_current_player(s):
    if s["gold"] is None: return -1
    return -4 if s["pos"]==s["gold"] or s["t"]==4 else 0
def get_legal_actions(s):
    p=get_current_player(s)
    if p==-4: return []
    if p==-1: return ["gold 0","gold 1","gold 3","gold 4"]
    return ["forward","turn"]
def apply_action(s,a):
    s=dict(s)
    if s["gold"] is None:
        s["gold"]=int(a.split()[1]); return s
    if a=="turn": s["face"]=-s["face"]
    else: s["pos"]=max(0,min(4,s["pos"]+s["face"]))
    s["t"]+=1
    return s
def get_rewards(s): return [1.0 if s["pos"]==s["gold"] else 0.0]
def get_observations(s):
    if s["gold"] is None: return [{}]
    ahead=(s["gold"]-s["pos"])*s["face"]>0
    return [{"pos":s["pos"],"facing":"east" if s["face"]==1 else "west","gold":"ahead" if ahead else "behind","t":s["t"]}]
def get_player_name(p): return "robot"
