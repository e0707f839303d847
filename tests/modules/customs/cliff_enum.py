from dataclasses import dataclass
from enum import Enum
from typing import NamedTuple
class Action(Enum):
    UP=(-1,0); RIGHT=(0,1); DOWN=(1,0); LEFT=(0,-1)
@dataclass(frozen=True)
class StepResult:
    observation: int
    reward: float
    done: bool
class CliffWalking:
    __slots__=("row","col")
    def __init__(self): self.reset()
    def reset(self)->int: self.row,self.col=3,0; return 36
    def step(self,action:Action)->StepResult:
        dr,dc=action.value
        self.row=min(3,max(0,self.row+dr)); self.col=min(11,max(0,self.col+dc))
        if self.row==3 and 0<self.col<11: return StepResult(self.reset(),-100,False)
        return StepResult(self.row*12+self.col,-1,(self.row,self.col)==(3,11))
