"""The m,n,k-game (default 6,6,4)."""


def make_game(m=6, n=6, k=4):
    def windows():
        for r in range(m):
            for c in range(n):
                for dr, dc in [(0, 1), (1, 0), (1, 1), (1, -1)]:
                    if 0 <= r + dr * (k - 1) < m and 0 <= c + dc * (k - 1) < n:
                        yield [(r + dr * i) * n + c + dc * i for i in range(k)]

    lines = list(windows())

    def winner(board):
        for first, *rest in lines:
            if board[first] and all(board[i] == board[first] for i in rest):
                return board[first]
        return 0

    def initial_state():
        return {"board": [0] * (m * n), "current_player": 1}

    def is_terminal(state):
        return bool(winner(state["board"])) or 0 not in state["board"]

    def legal_actions(state):
        if is_terminal(state):
            return []
        return [i for i, v in enumerate(state["board"]) if not v]

    def apply_action(state, action):
        board, player = state["board"], state["current_player"]
        return {"board": board[:action] + [player] + board[action + 1:], "current_player": 3 - player}

    def returns(state):
        w = winner(state["board"])
        return {p: 0.0 if not w else (1.0 if p == w else -1.0) for p in (1, 2)}

    return initial_state, legal_actions, apply_action, is_terminal, returns


initial_state, legal_actions, apply_action, is_terminal, returns = make_game()
