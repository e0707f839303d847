import gymnasium as gym, numpy as np, random, functools
class E(gym.Env):
    def __init__(self):
        self.action_space=gym.spaces.Discrete(2); self.observation_space=gym.spaces.Discrete(40)
        #INIT
    def reset(self,seed=None,options=None):
        super().reset(seed=seed); self.t=0; self.x=0
        #RESET
        return 0,{}
    def step(self,a):
        self.t+=1
        self.x+= int(self.np_random.integers(3)) if a else 1
        done=self.t==3
        return self.x*4+self.t,float(done and self.x==4),done,False,{}
