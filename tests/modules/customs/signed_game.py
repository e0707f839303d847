import numpy as np
class NimGame:
    def getInitBoard(self): return np.array([7])
    def getActionSize(self): return 4
    def getValidMoves(self, b, p): return np.array([0 < t <= b[0] for t in range(4)], int)
    def getNextState(self, b, p, a): return b - a, -p
    def getGameEnded(self, b, p): return -1 if b[0] == 0 else 0
    def getCanonicalForm(self, b, p): return b
