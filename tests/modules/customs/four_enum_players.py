from enum import Enum, auto
import logging
logging.basicConfig(level=logging.INFO); log=logging.getLogger(__name__)
class Disc(Enum):
    EMPTY=auto(); RED=auto(); YELLOW=auto()
class Status(Enum):
    IN_PROGRESS=auto(); RED_WINS=auto(); YELLOW_WINS=auto(); DRAW=auto()
class Board:
    def __init__(self): self.grid=[[Disc.EMPTY]*7 for _ in range(6)]
    def drop(self,c,d):
        r=max(r for r in range(6) if self.grid[r][c] is Disc.EMPTY); self.grid[r][c]=d
    def open_columns(self): return [c for c in range(7) if self.grid[0][c] is Disc.EMPTY]
    def four(self,d):
        return any(all(0<=r+i*a<6 and 0<=c+i*b<7 and self.grid[r+i*a][c+i*b] is d for i in range(4)) for r in range(6) for c in range(7) if self.grid[r][c] is d for a,b in((0,1),(1,0),(1,1),(1,-1)))
class Game:
    def __init__(self): self.board=Board(); self.turn=Disc.RED; self.status=Status.IN_PROGRESS
    def play(self,c):
        self.board.drop(c,self.turn)
        if self.board.four(self.turn): self.status=Status.RED_WINS if self.turn is Disc.RED else Status.YELLOW_WINS; log.info("%s wins",self.turn)
        elif not self.board.open_columns(): self.status=Status.DRAW
        else: self.turn=Disc.YELLOW if self.turn is Disc.RED else Disc.RED
class ConnectFourEnv:
    def reset(self): self.game=Game(); return self._obs()
    def _obs(self): return [[d.value for d in r] for r in self.game.board.grid]
    @property
    def current_player(self): return self.game.turn
    @property
    def legal_actions(self): return self.game.board.open_columns()
    def step(self,action):
        self.game.play(action); s=self.game.status
        return self._obs(),float(s in(Status.RED_WINS,Status.YELLOW_WINS)),s is not Status.IN_PROGRESS,{"status":s}
