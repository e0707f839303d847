import random
from enum import IntEnum
class Action(IntEnum):
    SOUTH=0; NORTH=1; EAST=2; WEST=3; PICKUP=4; DROPOFF=5
MAP=["+---------+","|R: | : :G|","| : | : : |","| : : : : |","| | : | : |","|Y| : |B: |","+---------+"]
LOCS={"R":(0,0),"G":(0,4),"Y":(4,0),"B":(4,3)}
class Taxi:
    n_actions=6
    def reset(self):
        self.passenger,self.dest=random.sample(list(LOCS),2); self.taxi=(random.randrange(5),random.randrange(5)); self.steps=0
        return self.state()
    def state(self): return (*self.taxi,self.passenger,self.dest)
    def step(self,a):
        r,c=self.taxi; rew=-1; done=False; here=next((k for k,v in LOCS.items() if v==self.taxi),None); self.steps+=1
        match Action(a):
            case Action.SOUTH: r=min(4,r+1)
            case Action.NORTH: r=max(0,r-1)
            case Action.EAST: c+=MAP[r+1][2*c+2]==":"
            case Action.WEST: c-=MAP[r+1][2*c]==":"
            case Action.PICKUP if here==self.passenger: self.passenger="taxi"
            case Action.DROPOFF if here and self.passenger=="taxi":
                self.passenger=here
                if here==self.dest: rew,done=20,True
            case _: rew=-10
        self.taxi=(r,c)
        return self.state(),rew,done or self.steps>=200,{}
