import gymnasium as gym, numpy as np
class Duel(gym.Env):
    action_space=gym.spaces.Discrete(2)
    observation_space=gym.spaces.Discrete(4)
    def reset(self,seed=None,options=None):
        super().reset(seed=seed)
        self.mine=int(self.np_random.integers(4))
        self.dealer=int(self.np_random.integers(4))
        return self.mine,{}
    def step(self,action):
        r=float(np.sign(self.mine-self.dealer)) if action==1 else 0.0
        return self.mine,r,True,False,{}
