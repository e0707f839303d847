import gymnasium as gym, numpy as np
MAP="SFFFFHFHFFFHHFFG"
class FrozenLakeEnv(gym.Env):
    def __init__(self):
        self.action_space=gym.spaces.Discrete(4); self.observation_space=gym.spaces.Discrete(16)
        self.T=np.zeros((16,4,16))
        for s in range(16):
            r,c=divmod(s,4)
            for a in range(4):
                for b in(a-1,a,a+1):
                    dr,dc=[(0,-1),(1,0),(0,1),(-1,0)][b%4]
                    self.T[s,a,min(3,max(0,r+dr))*4+min(3,max(0,c+dc))]+=1/3
    def reset(self,seed=None,options=None): super().reset(seed=seed); self.s=0; return 0,{}
    def step(self,a):
        self.s=self.np_random.choice(16,p=self.T[self.s,a])
        return self.s,float(self.s==15),MAP[self.s] in "HG",False,{}
class OneHot(gym.ObservationWrapper):
    def observation(self,o): return np.eye(16)[o]
def make_env(): return gym.wrappers.TimeLimit(FrozenLakeEnv(),100)
