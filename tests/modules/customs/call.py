
def get_initial_state(): return {"card":None,"call":None}
def get_current_player(s): return -1 if s["card"] is None else 0 if s["call"] is None else -4
def get_legal_actions(s): return {-1:["1","2","3","4"],0:["high","low"],-4:[]}[get_current_player(s)]
def apply_action(s,a): return {**s,"card":int(a)} if s["card"] is None else {**s,"call":a}
def get_rewards(s): return [0] if s["call"] is None else [1 if (s["card"]>2)==(s["call"]=="high") else -1]
def get_observations(s): return [{"card":s["card"]}]

def get_player_name(p): return {-1:"chance",-4:"terminal"}.get(p,f"p{p}")
