class Environment:
    def __init__(self):
        self.locs = [(0, 0), (0, 4), (4, 0), (4, 3)]
        # cells with a wall on their east side
        self.east_walls = {(0, 1), (1, 1), (3, 0), (4, 0), (3, 2), (4, 2)}
        self.row = 0
        self.col = 0
        self.passenger = 0
        self.destination = 1

    def encode(self):
        return ((self.row * 5 + self.col) * 5 + self.passenger) * 4 + self.destination

    def set_state(self, state):
        state = int(state)
        state, self.destination = divmod(state, 4)
        state, self.passenger = divmod(state, 5)
        self.row, self.col = divmod(state, 5)

    def step(self, action):
        reward = -1
        done = False
        here = (self.row, self.col)

        if action == 0:  # south
            self.row = min(self.row + 1, 4)
        elif action == 1:  # north
            self.row = max(self.row - 1, 0)
        elif action == 2:  # east
            if self.col < 4 and here not in self.east_walls:
                self.col += 1
        elif action == 3:  # west
            if self.col > 0 and (self.row, self.col - 1) not in self.east_walls:
                self.col -= 1
        elif action == 4:  # pickup
            if self.passenger < 4 and here == self.locs[self.passenger]:
                self.passenger = 4
            else:
                reward = -10
        elif action == 5:  # dropoff
            if self.passenger == 4 and here == self.locs[self.destination]:
                self.passenger = self.destination
                reward = 20
                done = True
            else:
                reward = -10

        return self.encode(), reward, done
