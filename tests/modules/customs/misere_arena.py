import re
from typing import Optional

import textarena as ta


class MisereNimEnv(ta.Env):
    def __init__(self, piles=(2, 3, 4)):
        self.initial_piles = piles

    def reset(self, num_players: int = 2, seed: Optional[int] = None):
        self.state = ta.TwoPlayerState(num_players=num_players, seed=seed)
        self.state.reset(game_state={"piles": list(self.initial_piles)},
                         player_prompt_function=self._prompt)
        self._show()

    def _prompt(self, player_id, game_state):
        return (f"You are Player {player_id} in Nim. Reply '[pile count]' to remove objects "
                "from one pile. Whoever takes the last object loses.")

    def _show(self):
        piles = self.state.game_state["piles"]
        moves = [f"[{i} {n}]" for i, size in enumerate(piles) for n in range(1, size + 1)]
        self.state.add_observation(message=f"Piles: {piles}\nAvailable moves: {', '.join(moves)}",
                                   observation_type=ta.ObservationType.GAME_BOARD)

    def step(self, action: str):
        pid = self.state.current_player_id
        self.state.add_observation(from_id=pid, message=action,
                                   observation_type=ta.ObservationType.PLAYER_ACTION)
        piles = self.state.game_state["piles"]
        match = re.search(r"\[(\d+)\s+(\d+)\]", action)
        if match is None:
            self.state.set_invalid_move(reason="Use the format [pile count].")
            return self.state.step()
        pile, count = map(int, match.groups())
        if pile >= len(piles) or not 1 <= count <= piles[pile]:
            self.state.set_invalid_move(reason="You cannot take that.")
            return self.state.step()
        piles[pile] -= count
        if sum(piles) == 0:
            self.state.set_winner(player_id=1 - pid, reason=f"Player {pid} took the last object.")
        self._show()
        return self.state.step()
