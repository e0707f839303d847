
# A prize is in one of three boxes. The player bets twice, and only then is told the result: 1 for each right bet.
def get_initial_state(): return {"prize":None,"bets":()}
def get_current_player(s): return -1 if s["prize"] is None else -4 if len(s["bets"])==2 else 0
def get_legal_actions(s): return [] if get_current_player(s)==-4 else ["0","1","2"]
def apply_action(s,a):
    if s["prize"] is None: return {"prize":int(a),"bets":()}
    return {"prize":s["prize"],"bets":s["bets"]+(int(a),)}
def get_rewards(s): return [float(s["bets"].count(s["prize"])) if len(s["bets"])==2 else 0.0]
def get_observations(s): return [{"bets":list(s["bets"])}]
def get_player_name(p): return str(p)
