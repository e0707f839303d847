import random
import re
from typing import Any, Dict, Optional, Tuple

import textarena as ta


class HogEnv(ta.Env):
    """Choose how many dice to throw. Any 1 makes the throw worth a single point."""

    def __init__(self, goal: int = 25, max_dice: int = 4):
        self.goal = goal
        self.max_dice = max_dice

    def reset(self, num_players: int, seed: Optional[int] = None):
        self.state = ta.TwoPlayerState(num_players=num_players, seed=seed)
        game_state = {"scores": {0: 0, 1: 0}}
        self.state.reset(game_state=game_state, player_prompt_function=self._prompt)

    def _prompt(self, player_id: int, game_state: Dict[str, Any]) -> str:
        return (
            f"You are Player {player_id} in Hog. The first to reach {self.goal} points wins.\n"
            f"Reply with the number of dice to throw, [1] to [{self.max_dice}].\n"
            "You score their sum, or just 1 point if any die shows a 1."
        )

    @staticmethod
    def _score(dice) -> int:
        if 1 in dice:
            return 1
        return sum(dice)

    def step(self, action: str) -> Tuple[bool, ta.Info]:
        pid = self.state.current_player_id
        match = re.search(r"\[(\d+)\]", action)
        if match is None or not 1 <= int(match.group(1)) <= self.max_dice:
            self.state.set_invalid_move(reason="Invalid number of dice.")
            return self.state.step()

        dice = [random.randint(1, 6) for _ in range(int(match.group(1)))]
        scores = self.state.game_state["scores"]
        scores[pid] += self._score(dice)
        self.state.add_observation(
            message=f"Player {pid} threw {dice}. Scores: {scores[0]} - {scores[1]}",
            observation_type=ta.ObservationType.GAME_MESSAGE,
        )

        if scores[pid] > self.goal:
            self.state.set_winner(player_id=pid, reason=f"Player {pid} reached the goal.")
        return self.state.step()
