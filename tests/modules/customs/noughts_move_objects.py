from abc import ABC, abstractmethod
from dataclasses import dataclass
import random
LINES = [(0,1,2),(3,4,5),(6,7,8),(0,3,6),(1,4,7),(2,5,8),(0,4,8),(2,4,6)]
@dataclass(frozen=True)
class Move:
    row: int
    col: int
class Env(ABC):
    @abstractmethod
    def reset(self): ...
    @abstractmethod
    def step(self,move): ...
class TicTacToe(Env):
    def reset(self): self._b=[[None]*3 for _ in range(3)]; self._p=0; return self.state
    @property
    def state(self): return tuple(map(tuple,self._b))
    @property
    def current_player(self): return self._p
    def legal_actions(self): return [Move(r,c) for r in range(3) for c in range(3) if self._b[r][c] is None]
    def step(self,move:Move):
        self._b[move.row][move.col]=p=self._p; f=sum(self._b,[]); self._p^=1
        w=any(all(f[i]==p for i in l) for l in LINES)
        return self.state,int(w),w or None not in f,{}
class RandomAgent:
    def reset(self): pass
    def act(self,env): return random.choice(env.legal_actions())
