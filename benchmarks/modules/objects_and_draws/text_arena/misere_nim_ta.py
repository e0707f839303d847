import re
from typing import Any, Dict, Optional, Tuple

import textarena as ta


class MisereNimEnv(ta.Env):
    """Nim in which the player taking the last object loses."""

    def __init__(self, piles=(2, 4, 5)):
        self.initial_piles = list(piles)

    def reset(self, num_players: int, seed: Optional[int] = None):
        self.state = ta.TwoPlayerState(num_players=num_players, seed=seed)
        self.state.reset(
            game_state={"piles": self.initial_piles.copy()},
            player_prompt_function=self._prompt,
        )
        self._show_piles()

    def _prompt(self, player_id: int, game_state: Dict[str, Any]) -> str:
        return (
            f"You are Player {player_id} in Misere Nim.\n"
            "Remove objects from one pile with '[pile count]', e.g. '[0 2]'.\n"
            "Whoever takes the last object loses."
        )

    def get_board_str(self) -> str:
        return "\n".join(f"pile {i}: {n}" for i, n in enumerate(self.state.game_state["piles"]))

    def _show_piles(self):
        self.state.add_observation(message=self.get_board_str(), observation_type=ta.ObservationType.GAME_BOARD)

    def step(self, action: str) -> Tuple[bool, ta.Info]:
        pid = self.state.current_player_id
        self.state.add_observation(from_id=pid, message=action, observation_type=ta.ObservationType.PLAYER_ACTION)
        piles = self.state.game_state["piles"]
        match = re.search(r"\[\s*(\d+)\s+(\d+)\s*\]", action)
        if match is None:
            self.state.set_invalid_move(reason="Use the format [pile count].")
            return self.state.step()

        pile, count = map(int, match.groups())
        if pile >= len(piles) or not 1 <= count <= piles[pile]:
            self.state.set_invalid_move(reason="You cannot take that.")
            return self.state.step()

        piles[pile] -= count
        self._show_piles()
        if sum(piles) == 0:
            self.state.set_winner(player_id=1 - pid, reason=f"Player {pid} took the last object.")
        return self.state.step()
