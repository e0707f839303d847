import random
class FrozenLake:
    ACTIONS=["left","down","right","up"]
    MOVES={"left":(0,-1),"down":(1,0),"right":(0,1),"up":(-1,0)}
    HOLES={(1,1),(1,3),(2,3),(3,0)}
    def reset(self): self.pos=(0,0); self.t=0; return self.pos
    def legal_actions(self): return self.ACTIONS
    def step(self,action):
        side=["up","down"] if action in("left","right") else ["left","right"]
        if random.random()<2/3: action=random.choice(side)
        dr,dc=self.MOVES[action]
        self.pos=(min(3,max(0,self.pos[0]+dr)),min(3,max(0,self.pos[1]+dc))); self.t+=1
        return self.pos,float(self.pos==(3,3)),self.pos in self.HOLES or self.pos==(3,3) or self.t>=100
