"""Hex on a 5x5 rhombus. Red joins top and bottom, Blue joins left and right."""
from collections import deque

SIZE = 5
NEIGHBOURS = [(-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0)]


def get_initial_state():
    return {"stones": {}, "turn": 0, "winner": None}


def connected(stones, player):
    """Breadth-first search from the player's first edge to the opposite one."""
    frontier = deque(cell for cell, owner in stones.items() if owner == player and cell[player] == 0)
    seen = set(frontier)
    while frontier:
        cell = frontier.popleft()
        if cell[player] == SIZE - 1:
            return True
        for dr, dc in NEIGHBOURS:
            nxt = (cell[0] + dr, cell[1] + dc)
            if nxt not in seen and stones.get(nxt) == player:
                seen.add(nxt)
                frontier.append(nxt)
    return False


def get_current_player(state):
    if state["winner"] is not None or len(state["stones"]) == SIZE * SIZE:
        return -4
    return state["turn"]


def get_legal_actions(state):
    if get_current_player(state) == -4:
        return []
    return [
        chr(ord("a") + c) + str(r + 1)
        for r in range(SIZE)
        for c in range(SIZE)
        if (r, c) not in state["stones"]
    ]


def apply_action(state, action):
    cell = (int(action[1:]) - 1, ord(action[0]) - ord("a"))
    player = state["turn"]
    stones = state["stones"].copy()
    stones[cell] = player
    winner = player if connected(stones, player) else None
    return {"stones": stones, "turn": 1 - player, "winner": winner}


def get_rewards(state):
    if state["winner"] is None:
        return [0.0, 0.0]
    return [1.0, -1.0] if state["winner"] == 0 else [-1.0, 1.0]


def get_observations(state):
    return [{"stones": sorted(state["stones"].items())} for _ in range(2)]


def get_player_name(player_id):
    return ["Red", "Blue"][player_id] if player_id in (0, 1) else "None"
