import numpy as np
from dataclasses import dataclass
@dataclass
class Config:
    goal: int=10
    sides: int=6
class Die:
    def __init__(self,sides): self.sides=sides
    def roll(self): return np.random.randint(1,self.sides+1)
class PigEnv:
    ROLL,HOLD=0,1
    def __init__(self,config=None): self.cfg=config or Config(); self.die=Die(self.cfg.sides)
    def reset(self): self.scores=np.zeros(2,int); self.pot=0; self.player=0; return self.obs()
    def obs(self): return np.array([*self.scores,self.pot,self.player],np.float32)/self.cfg.goal
    def valid_actions(self): return [self.HOLD] if self.scores[self.player]+self.pot>=self.cfg.goal else [self.ROLL,self.HOLD]
    def step(self,a):
        info={"player":self.player}
        if a==self.ROLL:
            info["roll"]=d=self.die.roll()
            if d>2: self.pot+=d; return self.obs(),0.,False,info
        else:
            self.scores[self.player]+=self.pot
            if self.scores[self.player]>=self.cfg.goal: return self.obs(),1.,True,info
        self.pot=0; self.player^=1
        return self.obs(),0.,False,info
