import random
import re
import textarena as ta


class TwoDicePigEnv(ta.Env):
    def __init__(self, target: int = 40):
        self.target = target

    def reset(self, num_players: int = 2, seed=None):
        self.state = ta.TwoPlayerState(num_players=num_players, seed=seed)
        self.state.reset(game_state={"scores": [0, 0], "turn_total": 0},
                         player_prompt_function=self._prompt)
        self._status()

    def _prompt(self, player_id, game_state):
        return f"You are Player {player_id} in Two-Dice Pig. Bank {self.target} points to win."

    def _status(self):
        gs = self.state.game_state
        self.state.add_observation(
            message=f"Scores: {gs['scores']}, turn total: {gs['turn_total']}\nAvailable moves: [roll], [hold]",
            observation_type=ta.ObservationType.GAME_BOARD)

    def step(self, action: str):
        pid = self.state.current_player_id
        gs = self.state.game_state
        m = re.search(r"\[(roll|hold)\]", action.lower())
        if not m:
            self.state.set_invalid_move(reason="Answer [roll] or [hold].")
            return self.state.step()

        turn_over = True
        if m.group(1) == "roll":
            d1, d2 = random.randint(1, 6), random.randint(1, 6)
            if d1 == 1 or d2 == 1:
                gs["turn_total"] = 0
            else:
                gs["turn_total"] += d1 + d2
                turn_over = False
        else:
            gs["scores"][pid] += gs["turn_total"]
            gs["turn_total"] = 0
            if gs["scores"][pid] >= self.target:
                self.state.set_winner(player_id=pid, reason="Reached the target.")
        self._status()
        return self.state.step(rotate_player=turn_over)
