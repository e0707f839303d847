from functools import cached_property
class Game:
    def reset(self):
        self.n,self.current_player,self.sc=6,0,[0,0]
        return self._obs()
    def _obs(self): return (self.n,self.current_player,*self.sc)
    def legal_actions(self): return [t for t in (1,2) if t<=self.n]
    def step(self,a):
        me=self.current_player
        self.n-=a; self.sc[me]+=a; self.current_player=1-me
        d=self.sc[me]-self.sc[1-me]; d=(d>0)-(d<0)
        done=self.n==0
        return self._obs(),d if done else 0,done
    @cached_property
    def game_over(self): return self.n==0
