class Game:
    def reset(self):
        self.pos,self.current_player,self.turns=0,0,0
        return self.pos
    def legal_actions(self): return [1,2]
    def is_game_over(self):
        if self.pos>=6: return True
        return self.turns>7
    def step(self,a):
        self.turns+=1; self.pos+=a; self.current_player=1-self.current_player
        return self.pos,int(self.pos>=6),self.is_game_over()
