class Game:
    def reset(self):
        self.current_player,self.bids=0,[]
        return None
    def legal_actions(self): return [0,1]
    def step(self,a):
        self.bids.append(a); self.current_player=1-self.current_player
        if len(self.bids)<2: return None,0,False
        return None,1 if self.bids[0]==a else -1,True
    def observe(self,player=None):
        return {"me":self.current_player if player is None else player,"bids":list(self.bids)}
