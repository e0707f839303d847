LINES = [(0,1,2),(3,4,5),(6,7,8),(0,3,6),(1,4,7),(2,5,8),(0,4,8),(2,4,6)]
class TicTacToe:
    def __init__(self): self.reset()
    def reset(self):
        self.board=[["" for _ in range(3)] for _ in range(3)]; self.current_player="X"; self.winner=None; self.game_over=False
        return self.board
    def get_valid_moves(self): return [(r,c) for r in range(3) for c in range(3) if not self.board[r][c]]
    def step(self,row,col):
        self.board[row][col]=p=self.current_player; f=sum(self.board,[])
        if any(all(f[i]==p for i in l) for l in LINES): self.winner=p; self.game_over=True; print(p,"wins")
        elif all(f): self.winner="Draw"; self.game_over=True
        else: self.current_player="O" if p=="X" else "X"
        return self.board,int(self.winner==p),self.game_over
