import gymnasium as gym, numpy as np
LOCS=[(0,0),(0,4),(4,0),(4,3)]
WALL={(0,1),(1,1),(3,0),(4,0),(3,2),(4,2)}
class Taxi(gym.Env):
    action_space=gym.spaces.Discrete(6); observation_space=gym.spaces.Discrete(500)
    def _o(self): return ((self.r*5+self.c)*5+self.p)*4+self.d
    def reset(self,seed=None,options=None):
        super().reset(seed=seed); g=self.np_random
        self.r,self.c=map(int,g.integers(0,5,size=2)); self.p=int(g.integers(4)); self.d=int(g.integers(4))
        while self.d==self.p: self.d=int(g.integers(4))
        return self._o(),{}
    def step(self,a):
        rew,done=-1,False; at=(self.r,self.c)
        if a==0: self.r=min(4,self.r+1)
        elif a==1: self.r=max(0,self.r-1)
        elif a==2: self.c+=self.c<4 and at not in WALL
        elif a==3: self.c-=self.c>0 and (self.r,self.c-1) not in WALL
        elif a==4:
            if self.p<4 and at==LOCS[self.p]: self.p=4
            else: rew=-10
        elif self.p==4 and at in LOCS:
            self.p=LOCS.index(at)
            if self.p==self.d: rew,done=20,True
        else: rew=-10
        return self._o(),rew,done,False,{}
