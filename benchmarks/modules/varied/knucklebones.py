"""Knucklebones.

Each player has three columns holding up to three dice. Player 0 starts. On a
turn chance rolls a d6 and the player puts it in one of their columns with room.
All dice of that value in the opponent's facing column are destroyed. Once a
game, each player may reroll instead of placing. A value that appears n times in
a column scores value * n * n. The game ends when a player has nine dice, or
after 50 placements. The higher total wins (+1/-1); equal totals draw.
"""
import copy

CHANCE_PLAYER = -1
TERMINAL_PLAYER = -4


class Column:
    CAPACITY = 3

    def __init__(self):
        self.dice = []

    def is_full(self):
        return len(self.dice) >= self.CAPACITY

    def destroy(self, value):
        self.dice = [d for d in self.dice if d != value]

    def score(self):
        return sum(v * self.dice.count(v) ** 2 for v in set(self.dice))


class Player:
    def __init__(self):
        self.columns = [Column() for _ in range(3)]
        self.has_reroll = True

    def score(self):
        return sum(column.score() for column in self.columns)

    def is_full(self):
        return all(column.is_full() for column in self.columns)


class Game:
    MAX_PLACEMENTS = 50

    def __init__(self):
        self.players = [Player(), Player()]
        self.active = 0
        self.die = None
        self.placements = 0

    def is_over(self):
        if self.placements >= self.MAX_PLACEMENTS:
            return True
        return any(player.is_full() for player in self.players)

    def place(self, index):
        self.players[self.active].columns[index].dice.append(self.die)
        self.players[1 - self.active].columns[index].destroy(self.die)
        self.die = None
        self.placements += 1
        self.active = 1 - self.active

    def reroll(self):
        self.players[self.active].has_reroll = False
        self.die = None


def get_initial_state():
    return Game()


def apply_action(state, action):
    game = copy.deepcopy(state)
    if action == "reroll":
        game.reroll()
    elif action.startswith("die="):
        game.die = int(action[4:])
    else:
        game.place("LMR".index(action))
    return game


def get_current_player(state):
    if state.is_over():
        return TERMINAL_PLAYER
    return CHANCE_PLAYER if state.die is None else state.active


def get_player_name(player):
    names = {0: "Lamb", 1: "Ratau", CHANCE_PLAYER: "chance"}
    return names.get(player, "terminal")


def get_rewards(state):
    if not state.is_over():
        return [0.0, 0.0]
    first, second = (player.score() for player in state.players)
    sign = (first > second) - (first < second)
    return [float(sign), float(-sign)]


def get_legal_actions(state):
    if state.is_over():
        return []
    if state.die is None:
        return [f"die={face}" for face in range(1, 7)]
    player = state.players[state.active]
    actions = [name for name, col in zip("LMR", player.columns) if not col.is_full()]
    if player.has_reroll:
        actions.append("reroll")
    return actions


def get_observations(state):
    view = {
        "columns": [[list(c.dice) for c in p.columns] for p in state.players],
        "rerolls": [p.has_reroll for p in state.players],
        "die": state.die,
        "active": state.active,
    }
    return [view, copy.deepcopy(view)]
