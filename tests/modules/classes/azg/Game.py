class Game():
    """The base class of two-player games. Players are 1 and -1."""
    def __init__(self):
        pass
    def getInitBoard(self):
        pass
    def getActionSize(self):
        pass
    def getNextState(self, board, player, action):
        pass
    def getValidMoves(self, board, player):
        pass
    def getGameEnded(self, board, player):
        pass
    def getCanonicalForm(self, board, player):
        pass
