CODES=[a+b for a in "RGB" for b in "RGB" if a!=b]
def get_initial_state(): return {"code":None,"rows":[]}
def get_current_player(s):
    if s["code"] is None: return -1
    return -4 if len(s["rows"])==2 or (s["rows"] and s["rows"][-1][0]==s["code"]) else 0
def get_legal_actions(s): return [] if get_current_player(s)==-4 else list(CODES)
def apply_action(s,a):
    if s["code"] is None: return {"code":a,"rows":[]}
    bulls=sum(x==y for x,y in zip(a,s["code"]))
    cows=len(set(a)&set(s["code"]))
    return {"code":s["code"],"rows":s["rows"]+[(a,bulls,cows)]}
def get_rewards(s): return [float(bool(s["rows"]) and s["rows"][-1][0]==s["code"])]
def get_observations(s): return [[{"guess":r[0],"pegs":["black"]*r[1]+["white"]*r[2]} for r in s["rows"]]]
def get_player_name(p): return "breaker"
