import random
import copy


class RoyalGameOfUr:
    """
    The Royal Game of Ur with three pieces each.

    Pieces go from 0 (waiting) along squares 1-14 and bear off at exactly 15.
    Squares 5-12 are shared. The roll is the number of heads on four coins.
    You cannot land on your own piece. Landing on an enemy piece on a shared square
    sends it back to 0, but a piece on the central rosette (8) is safe and blocks
    the square. Landing on a rosette (4, 8, 14) gives another turn.
    An action is the square to move from, or -1 to pass when nothing can move.
    The first to bear off all pieces wins, with reward 1.
    """

    ROSETTES = [4, 8, 14]
    PASS = -1

    def __init__(self):
        self.num_pieces = 3
        self.reset()

    def reset(self):
        self.state = {"pieces": {}, "roll": 0}
        for p in [1, 2]:
            self.state["pieces"][f"p{p}"] = [0] * self.num_pieces
        self.current_player = 1
        self.winner = None
        self.history = []
        self.roll_dice()
        return self.get_state()

    def roll_dice(self):
        total = 0
        for i in range(4):
            total += random.randint(0, 1)
        self.state["roll"] = total

    def get_state(self):
        state = copy.deepcopy(self.state)
        state["current_player"] = self.current_player
        return state

    def get_valid_actions(self):
        if self.winner is not None:
            return []
        mine = self.state["pieces"][f"p{self.current_player}"]
        theirs = self.state["pieces"][f"p{3 - self.current_player}"]
        actions = []
        if self.state["roll"] > 0:
            for pos in mine:
                target = pos + self.state["roll"]
                if target > 15:
                    continue
                if target != 15 and target in mine:
                    continue
                if target == 8 and target in theirs:
                    continue
                if pos not in actions:
                    actions.append(pos)
        if len(actions) == 0:
            actions.append(self.PASS)
        return sorted(actions)

    def step(self, action):
        if action not in self.get_valid_actions():
            raise ValueError("Invalid action: " + str(action))

        info = {"captured": False, "extra_turn": False}
        self.history.append((self.current_player, self.state["roll"], action))
        if action != self.PASS:
            mine = self.state["pieces"][f"p{self.current_player}"]
            theirs = self.state["pieces"][f"p{3 - self.current_player}"]
            target = action + self.state["roll"]
            mine[mine.index(action)] = target
            if target >= 5 and target <= 12:
                for i in range(len(theirs)):
                    if theirs[i] == target:
                        theirs[i] = 0
                        info["captured"] = True
            if target in self.ROSETTES:
                info["extra_turn"] = True
            if mine.count(15) == self.num_pieces:
                self.winner = self.current_player
                return self.get_state(), 1, True, info

        if not info["extra_turn"]:
            self.current_player = 3 - self.current_player
        self.roll_dice()
        return self.get_state(), 0, False, info

    def undo_available(self):
        return len(self.history) > 0

    def render(self):
        for name in self.state["pieces"]:
            print(name, self.state["pieces"][name])
        print(f"Player {self.current_player} rolled {self.state['roll']}")
