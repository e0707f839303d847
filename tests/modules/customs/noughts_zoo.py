import functools, numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv
from pettingzoo.utils import AgentSelector, wrappers
LINES = [(0,1,2),(3,4,5),(6,7,8),(0,3,6),(1,4,7),(2,5,8),(0,4,8),(2,4,6)]
def env(render_mode=None):
    e=raw_env(render_mode)
    e=wrappers.TerminateIllegalWrapper(e,illegal_reward=-1)
    e=wrappers.AssertOutOfBoundsWrapper(e)
    return wrappers.OrderEnforcingWrapper(e)
class raw_env(AECEnv):
    metadata={"name":"ttt_v0","render_modes":[]}
    def __init__(self,render_mode=None):
        super().__init__(); self.possible_agents=["player_1","player_2"]; self.render_mode=render_mode
    @functools.lru_cache(maxsize=None)
    def action_space(self,agent): return spaces.Discrete(9)
    @functools.lru_cache(maxsize=None)
    def observation_space(self,agent): return spaces.Dict(observation=spaces.Box(0,1,(3,3,2),np.int8),action_mask=spaces.Box(0,1,(9,),np.int8))
    def reset(self,seed=None,options=None):
        self.agents=self.possible_agents[:]; self.board=np.zeros(9,int)
        self.rewards={a:0 for a in self.agents}; self._cumulative_rewards=dict(self.rewards)
        self.terminations={a:False for a in self.agents}; self.truncations=dict(self.terminations); self.infos={a:{} for a in self.agents}
        self._sel=AgentSelector(self.agents); self.agent_selection=self._sel.reset()
    def observe(self,agent):
        m=self.possible_agents.index(agent)+1; b=self.board.reshape(3,3)
        mask=(self.board==0).astype(np.int8) if agent==self.agent_selection else np.zeros(9,np.int8)
        return {"observation":np.stack([b==m,b==3-m],-1).astype(np.int8),"action_mask":mask}
    def step(self,action):
        ag=self.agent_selection
        if self.terminations[ag] or self.truncations[ag]: return self._was_dead_step(action)
        m=self.possible_agents.index(ag)+1; self.board[action]=m; self._cumulative_rewards[ag]=0
        won=any(all(self.board[i]==m for i in l) for l in LINES)
        if won: self.rewards={a:1 if a==ag else -1 for a in self.agents}
        if won or self.board.all(): self.terminations={a:True for a in self.agents}
        self.agent_selection=self._sel.next(); self._accumulate_rewards()
