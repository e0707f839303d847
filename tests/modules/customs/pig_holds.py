import random
from enum import Enum
class Action(Enum):
    ROLL="roll"
    HOLD="hold"
class Pig:
    def __init__(self,target=10,seed=None):
        self.target=target; self.rng=random.Random(seed); self.reset()
    def reset(self):
        self.scores=[0,0]; self.turn_total=0; self.current_player=0; self.done=False
        return self._obs()
    def _obs(self): return (tuple(self.scores),self.turn_total,self.current_player)
    def legal_actions(self):
        if self.done: return []
        if self.scores[self.current_player]+self.turn_total>=self.target: return [Action.HOLD]
        return list(Action)
    def step(self,action):
        p=self.current_player; reward=0
        if action is Action.ROLL:
            d=self.rng.randint(1,6)
            if d==1: self.turn_total=0; self.current_player=1-p
            else: self.turn_total+=d
        else:
            self.scores[p]+=self.turn_total; self.turn_total=0
            if self.scores[p]>=self.target: self.done=True; reward=1
            else: self.current_player=1-p
        return self._obs(),reward,self.done,{}
