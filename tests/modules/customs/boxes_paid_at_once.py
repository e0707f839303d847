import random
class Boxes:
    def reset(self):
        self.prize=random.randrange(3); self.bets=[]
        return {"bets":[]}
    def legal_actions(self): return [0,1,2]
    def step(self,a):
        self.bets.append(a)
        return {"bets":list(self.bets)},float(a==self.prize),len(self.bets)==2
