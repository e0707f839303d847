"""Six-card Golf, one hole, two players, 52 cards.

Each player has six cards in two rows of three (slots 0-2 above 3-5). Slots 0
and 1 start face up; nobody, not even the owner, sees face-down cards. One card
starts the discard pile. Player 0 begins. On a turn draw from the stock (seen
only by you) or take the top discard, then swap it face up into a slot and
discard the old card. A stock card may be thrown away instead.
When a player has all six face up, the other gets one last turn. The hole also
ends after 36 turns. Ace = 1, two = -2, 3-10 face value, J and Q = 10, K = 0;
two equal ranks in a column score 0. The reward is the opponent's total minus
one's own.
"""
import copy
import random

RANKS = ["A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K"]
SUITS = ["S", "H", "D", "C"]
MAX_TURNS = 36


class Card:
    def __init__(self, rank, suit):
        self.rank = rank
        self.suit = suit
        self.face_up = False

    def points(self):
        if self.rank == "A":
            return 1
        if self.rank == "2":
            return -2
        if self.rank == "K":
            return 0
        if self.rank in ("J", "Q"):
            return 10
        return int(self.rank)

    def __repr__(self):
        return self.rank + self.suit


def get_initial_state():
    stock = [Card(r, s) for s in SUITS for r in RANKS]
    random.shuffle(stock)
    grids = [[stock.pop() for _ in range(6)] for _ in range(2)]
    for grid in grids:
        grid[0].face_up = True
        grid[1].face_up = True
    discard = [stock.pop()]
    return {"stock": stock, "discard": discard, "grids": grids, "held": None,
            "source": None, "player": 0, "turns": 0, "closing": False, "done": False}


def score_grid(grid):
    total = 0
    for col in range(3):
        top, bottom = grid[col], grid[col + 3]
        if top.rank != bottom.rank:
            total += top.points() + bottom.points()
    return total


def apply_action(state, action):
    s = copy.deepcopy(state)
    grid = s["grids"][s["player"]]
    if action in ("draw_stock", "draw_discard"):
        s["source"] = action[len("draw_"):]
        s["held"] = s[s["source"]].pop()
        return s

    if action == "throw":
        s["discard"].append(s["held"])
    else:
        slot = int(action[-1])
        s["discard"].append(grid[slot])
        grid[slot] = s["held"]
        grid[slot].face_up = True
    s["held"] = None
    s["source"] = None
    s["turns"] += 1

    if s["closing"] or s["turns"] >= MAX_TURNS:
        s["done"] = True
    elif all(card.face_up for card in grid):
        s["closing"] = True
    s["player"] = 1 - s["player"]
    return s


def get_current_player(state):
    return -4 if state["done"] else state["player"]


def get_player_name(player):
    return f"Golfer {player}" if player >= 0 else "terminal"


def get_rewards(state):
    if not state["done"]:
        return [0.0, 0.0]
    diff = score_grid(state["grids"][1]) - score_grid(state["grids"][0])
    return [float(diff), float(-diff)]


def get_legal_actions(state):
    if state["done"]:
        return []
    if state["held"] is None:
        return ["draw_stock", "draw_discard"]
    actions = [f"swap_{i}" for i in range(6)]
    if state["source"] == "stock":
        actions.append("throw")
    return actions


def get_observations(state):
    result = []
    for p in range(2):
        held = None
        if state["held"] is not None:
            visible = p == state["player"] or state["source"] == "discard"
            held = str(state["held"]) if visible else "??"
        result.append({
            "grids": [[str(c) if c.face_up else "??" for c in g] for g in state["grids"]],
            "top_discard": str(state["discard"][-1]) if state["discard"] else None,
            "stock_size": len(state["stock"]),
            "held": held,
            "to_move": state["player"],
        })
    return result
