
from itertools import permutations
def initial_states(): return [{"board":[a,b,0,0,0],"current_player":1} for a,b in permutations((1,2,3),2)]
def initial_state(): return initial_states()[0]
def H(s): return tuple(x for x in s["board"][2:] if x)
def is_terminal(s): return H(s) in ((1,1),(2,1),(2,2),(1,2,1),(1,2,2))
def legal_actions(s): return [] if is_terminal(s) else [0,1]
def apply_action(s,a):
    b=list(s["board"]); b[2+len(H(s))]=a+1
    return {"board":b,"current_player":3-s["current_player"]}
def returns(s):
    if not is_terminal(s): return {1:0,2:0}
    h=H(s); w=1 if s["board"][0]>s["board"][1] else -1
    v=1 if h==(2,1) else -1 if h==(1,2,1) else w if h==(1,1) else 2*w
    return {1:v,2:-v}
def observation(s,p):
    b=list(s["board"]); b[2-p]=-1
    return b
def infer_states(o,p):
    out=[]; cp=1+sum(1 for x in o[2:] if x)%2
    for c in (1,2,3):
        if c!=o[p-1]:
            b=list(o); b[2-p]=c
            out.append({"board":b,"current_player":cp})
    return out
