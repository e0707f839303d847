import re
from typing import Optional

import textarena as ta


class KalahEnv(ta.Env):
    """Kalah with four pits a side and three seeds a pit.

    Board: 0-3 Player 0's pits, 4 their store, 5-8 Player 1's pits, 9 their store.
    """

    STORES = (4, 9)

    def reset(self, num_players: int, seed: Optional[int] = None):
        self.state = ta.TwoPlayerState(num_players=num_players, seed=seed)
        self.state.reset(game_state={"board": [3, 3, 3, 3, 0] * 2}, player_prompt_function=self._prompt)

    def _prompt(self, player_id, game_state):
        return (f"You are Player {player_id} in Kalah. Choose one of your pits, [0] to [3]. Ending in your "
                "store gives another turn; ending in your own empty pit captures a non-empty opposite pit.")

    def step(self, action: str):
        pid = self.state.current_player_id
        board = self.state.game_state["board"]
        found = re.search(r"\[([0-3])\]", action)
        if not found or board[5 * pid + int(found.group(1))] == 0:
            self.state.set_invalid_move(reason="Choose one of your non-empty pits.")
            return self.state.step()

        # Sow
        pos = 5 * pid + int(found.group(1))
        seeds, board[pos] = board[pos], 0
        while seeds:
            pos = (pos + 1) % 10
            board[pos] += 1
            seeds -= 1

        # Capture
        store = self.STORES[pid]
        if 5 * pid <= pos < store and board[pos] == 1 and board[8 - pos] > 0:
            board[store] += board[8 - pos] + 1
            board[pos] = board[8 - pos] = 0

        self.state.add_observation(message=f"Board: {board}", observation_type=ta.ObservationType.GAME_BOARD)
        if sum(board[0:4]) == 0 or sum(board[5:9]) == 0:
            self._finish(sum(board[:5]), sum(board[5:]))
        return self.state.step(rotate_player=pos != store)

    def _finish(self, first, second):
        if first == second:
            self.state.set_draw(reason="Equal stores.")
        else:
            self.state.set_winner(player_id=0 if first > second else 1, reason=f"Final score {first}-{second}.")
