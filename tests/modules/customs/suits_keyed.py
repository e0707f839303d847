
from collections import defaultdict
CARDS=["hearts","spades"]
def get_initial_state(): return {"card":None,"guess":None}
def get_current_player(s): return -1 if s["card"] is None else 0 if s["guess"] is None else -4
def get_legal_actions(s): return [] if s["guess"] else CARDS[:]
def apply_action(s,a): return {"card":a,"guess":None} if s["card"] is None else {"card":s["card"],"guess":a}
def get_rewards(s): return [int(s["guess"]==s["card"]) if s["guess"] else 0]
def get_observations(s):
    face_up=defaultdict(int)
    for suit,is_up in [(s["card"],False)]:
        face_up[suit]+=1 if is_up else 0
    return [{"face_up":face_up}]
def get_player_name(p): return str(p)
