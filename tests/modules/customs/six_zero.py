import numpy as np
class RaceGame:
    def getInitBoard(self): return np.array([0, 0, 0])
    def getBoardSize(self): return (3,)
    def getActionSize(self): return 3
    def getNextState(self, b, p, a): return np.array([b[0] + a, b[1] + 1, p]), -p
    def getValidMoves(self, b, p): return np.array([int(0 < a <= 6 - b[0]) for a in range(3)])
    def getGameEnded(self, b, p):
        if b[0] == 6: return 1 if b[2] == p else -1
        return 1e-4 if b[1] == 4 else 0
    def getCanonicalForm(self, b, p): return b * np.array([1, 1, p])
    def stringRepresentation(self, b): return b.tobytes()
