
class RPS:
    def reset(self):
        self.first=None; self.current_player=0
        return {"turn":0,"moves":enumerate([])}
    def legal_actions(self): return [0,1,2]
    def step(self,a):
        if self.first is None:
            self.first=a; self.current_player=1
            return {"turn":1,"moves":enumerate([a])},0,False
        return 2,[0,1,-1][(a-self.first)%3],True
