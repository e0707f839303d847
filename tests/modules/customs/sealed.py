N=0
def get_initial_state(): return {"k":0,"out":False,"bids":[]}
def get_current_player(s):
    if s["out"] or len(s["bids"])==2: return -4
    return s["k"]%2 if s["k"]<N else len(s["bids"])
def get_legal_actions(s):
    if get_current_player(s)==-4: return []
    return ["0","1","2"] if s["k"]<N else ["0","1"]
def apply_action(s,a):
    if s["k"]<N: return {**s,"k":s["k"]+1} if int(a)==s["k"]%3 else {**s,"out":True}
    return {**s,"bids":s["bids"]+[a]}
def get_rewards(s):
    if s["out"]: return [-1,1] if s["k"]%2==0 else [1,-1]
    if len(s["bids"])<2: return [0,0]
    return [-1,1] if s["bids"][0]==s["bids"][1] else [1,-1]
def get_observations(s): return [{"k":s["k"],"bids":s["bids"][p:p+1],"n":len(s["bids"])} for p in (0,1)]
def get_player_name(p): return str(p)
