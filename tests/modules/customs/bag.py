
class Bag:
    def __init__(self): self.items={"rope":1,"lamp":1}
    def reset(self):
        self.items={"rope":1,"lamp":1}
        self.n=0
        return 0
    def legal_actions(self): return [0,1,2,3]
    def step(self,a):
        if a!=self.n%4: return self.n,0.0,True
        self.n+=1
        r=0.0
        if self.n==8:
            item=next(iter(self.items)); del self.items[item]
            r={"rope":1.0,"lamp":5.0}[item]
        return self.n,r,self.n==9
