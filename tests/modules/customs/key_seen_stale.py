import gymnasium as gym
class Vault(gym.Env):
    """Nine right steps in a row reach the gold. A wrong step ends the game."""
    action_space=gym.spaces.Discrete(4)
    observation_space=gym.spaces.MultiDiscrete([10,2])
    def __init__(self):
        self.pos,self.has_key=0,0
    def _obs(self): return (self.pos,self.has_key)
    def reset(self,seed=None,options=None):
        self.pos=0
        obs=self._obs()
        self.has_key=0
        return obs,{}
    def step(self,a):
        if a!=self.pos%4: return self._obs(),0.0,True,False,{}
        self.pos+=1
        if self.pos==7: self.has_key=1
        return self._obs(),float(self.pos==9),self.pos==9,False,{}
