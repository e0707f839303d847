class Terrain:
    def __init__(self, name):
        self.name = name


GRASS, WALL = Terrain("grass"), Terrain("wall")


class Walk:
    def reset(self):
        self.cells = [GRASS, GRASS, WALL, GRASS, GRASS, GRASS, GRASS]
        self.at, self.current_player = 0, 0
        return self.at

    def legal_actions(self):
        return [n for n in (1, 2) if self.at + n < 7 and self.cells[self.at + n] != WALL]

    def step(self, n):
        self.at += n
        self.current_player = 1 - self.current_player
        return self.at, int(self.at == 6), self.at == 6
