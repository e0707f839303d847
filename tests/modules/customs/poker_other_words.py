import random
from dataclasses import dataclass, field
@dataclass
class Player:
    name: str
    card: int|None=None
    bet: int=1
class KuhnEnv:
    def __init__(self): self.players=[Player("p0"),Player("p1")]
    def reset(self,seed=None):
        rng=random.Random(seed)
        for p,c in zip(self.players,rng.sample(range(3),2)): p.card=c; p.bet=1
        self.history=[]; self.current_player=0; self.done=False
        return self._obs()
    def _obs(self): return {"card":self.players[self.current_player].card,"history":tuple(self.history)}
    def legal_actions(self):
        if self.done: return []
        return ["fold","call"] if "bet" in self.history else ["check","bet"]
    def step(self,a):
        assert a in self.legal_actions()
        me=self.current_player; self.history.append(a); w=None
        if a in("bet","call"): self.players[me].bet+=1
        if a=="fold": w=1-me
        elif a=="call" or self.history==["check","check"]: w=int(self.players[1].card>self.players[0].card)
        r={0:0,1:0}
        if w is not None:
            self.done=True; r[w]=self.players[1-w].bet; r[1-w]=-r[w]
        self.current_player=1-me
        return self._obs(),r,self.done,{}
