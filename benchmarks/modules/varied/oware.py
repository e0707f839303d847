"""Oware with three seeds a pit.

board[0:6] are player 1's pits, board[6:12] player 2's, board[12] and board[13]
their stores, and board[14] counts moves. Action 0-5 picks one of the mover's
non-empty pits, which is sown upwards round the ring, always skipping the pit it
came from. If the last seed makes 2 or 3 in an enemy pit, that pit is captured,
as is the unbroken chain of enemy pits with 2 or 3 before it; but a capture that
would take every enemy seed takes nothing. If the opponent has no seeds, the
move must give them some. The game ends when a store has more than 18 seeds, the
mover has no move, or 100 moves are played. Each then adds the seeds on their
own side to their store, and the larger total wins (+1/-1, or 0 for a tie).
"""

PITS = 6
SEEDS = 3
MOVE_LIMIT = 100


class Position:
    def __init__(self, board):
        self.pits = list(board[:12])
        self.stores = {1: board[12], 2: board[13]}
        self.moves = board[14]

    def flatten(self):
        return self.pits + [self.stores[1], self.stores[2], self.moves]

    @staticmethod
    def side(player):
        return range(0, PITS) if player == 1 else range(PITS, 2 * PITS)

    def seeds(self, player):
        return sum(self.pits[i] for i in self.side(player))

    def options(self, player):
        own = [self.pits[i] for i in self.side(player)]
        choices = [a for a in range(PITS) if own[a] > 0]
        if self.seeds(3 - player) == 0:
            choices = [a for a in choices if a + own[a] >= PITS]
        return choices

    def sow(self, origin):
        hand, self.pits[origin] = self.pits[origin], 0
        pit = origin
        while hand:
            pit = (pit + 1) % (2 * PITS)
            if pit == origin:
                continue
            self.pits[pit] += 1
            hand -= 1
        return pit

    def capture(self, player, pit):
        chain = []
        while pit in self.side(3 - player) and self.pits[pit] in (2, 3):
            chain.append(pit)
            pit -= 1
        loot = sum(self.pits[i] for i in chain)
        if loot == self.seeds(3 - player):
            return
        for i in chain:
            self.pits[i] = 0
        self.stores[player] += loot


def initial_state():
    return {"board": [SEEDS] * (2 * PITS) + [0, 0, 0], "current_player": 1}


def legal_actions(state):
    position = Position(state["board"])
    if max(position.stores.values()) > PITS * SEEDS or position.moves >= MOVE_LIMIT:
        return []
    return position.options(state["current_player"])


def apply_action(state, action):
    player = state["current_player"]
    position = Position(state["board"])
    last = position.sow(position.side(player)[action])
    position.capture(player, last)
    position.moves += 1
    return {"board": position.flatten(), "current_player": 3 - player}


def is_terminal(state):
    return not legal_actions(state)


def returns(state):
    if not is_terminal(state):
        return {1: 0.0, 2: 0.0}
    position = Position(state["board"])
    totals = {p: position.stores[p] + position.seeds(p) for p in (1, 2)}
    if totals[1] == totals[2]:
        return {1: 0.0, 2: 0.0}
    winner = max(totals, key=totals.get)
    return {p: 1.0 if p == winner else -1.0 for p in (1, 2)}
