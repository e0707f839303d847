
def get_initial_state(): return {"cards":[],"bets":""}
def get_current_player(s):
    if len(s["cards"])<2: return -1
    return -4 if s["bets"] in ("pp","bp","bb","pbp","pbb") else len(s["bets"])%2
def get_legal_actions(s):
    p=get_current_player(s)
    return [str(c) for c in (1,2,3) if c not in s["cards"]] if p==-1 else [] if p==-4 else ["Pass","Bet"]
def apply_action(s,a):
    if len(s["cards"])<2: return {**s,"cards":s["cards"]+[int(a)]}
    return {**s,"bets":s["bets"]+a[0].lower()}
def get_rewards(s):
    if get_current_player(s)!=-4: return [0,0]
    w=1 if s["cards"][0]>s["cards"][1] else -1
    v={"pp":w,"bp":1,"pbp":-1}.get(s["bets"],2*w)
    return [v,-v]
def get_observations(s): return [{"card":s["cards"][p] if len(s["cards"])>p else None,"bets":s["bets"]} for p in (0,1)]

def get_player_name(p): return {-1:"chance",-4:"terminal"}.get(p,f"p{p}")
