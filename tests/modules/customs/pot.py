import random
class Game:
    def reset(self):
        self.current_player,self.card,self.bet=0,random.choice([0,1]),None
        return (0,{"pot":1})
    def legal_actions(self): return [0,1]
    def step(self,a):
        if self.current_player==0:
            self.bet,self.current_player=a,1
            return (a,{"pot":1}),0,False
        return (a,{"pot":1}),(1 if a==self.card else -1)*(1+self.bet),True
