def get_initial_state(): return {"board":[["."]*2 for _ in range(2)],"turn":0}
def won(b,m): return any(all(x==m for x in l) for l in b+[list(c) for c in zip(*b)])
def get_current_player(s):
    b=s["board"]
    return -4 if won(b,"x") or won(b,"o") or all(x!="." for r in b for x in r) else s["turn"]
def get_legal_actions(s):
    if get_current_player(s)==-4: return []
    return [f"{r},{c}" for r in range(2) for c in range(2) if s["board"][r][c]=="."]
def apply_action(s,a):
    r,c=map(int,a.split(","))
    b=[row[:] for row in s["board"]]
    b[r][c]="xo"[s["turn"]]
    return {"board":b,"turn":1-s["turn"]}
def get_rewards(s): return [1,-1] if won(s["board"],"x") else [-1,1] if won(s["board"],"o") else [0,0]
def get_observations(s): return [s,s]
def get_player_name(p): return "xo"[p]
