class Game:
    def reset(self):
        self.current_player,self.bids=0,[]
        return self.get_observation(0,False)
    def legal_actions(self): return [0,1]
    def step(self,a):
        self.bids.append(a); self.current_player=1-self.current_player
        if len(self.bids)<2: return self.get_observation(self.current_player,False),0,False
        return self.get_observation(self.current_player,False),1 if self.bids[0]==a else -1,True
    def get_observation(self,player,reveal=False): return {"me":player,"bids":list(self.bids) if reveal else len(self.bids)}
