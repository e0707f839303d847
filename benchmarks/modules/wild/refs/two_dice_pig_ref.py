import random
import re
import textarena as ta


class Pig(ta.Env):
    def reset(self, num_players=2, seed=None):
        self.state = ta.TwoPlayerState(num_players, seed)
        self.state.reset({"bank": [0, 0], "risk": 0}, lambda player_id, game_state: "Two-Dice Pig to 40.")
        self.tell()

    def tell(self):
        text = "Scores: {bank}, turn total: {risk}\nAvailable moves: [roll], [hold]".format(**self.state.game_state)
        self.state.add_observation(text, ta.ObservationType.GAME_BOARD)

    def step(self, action):
        g, who = self.state.game_state, self.state.current_player_id
        words = re.findall(r"\[(roll|hold)\]", action.lower())
        if not words:
            self.state.set_invalid_move("Not an available move.")
            return self.state.step()
        if words[0] == "hold":
            g["bank"][who], g["risk"] = g["bank"][who] + g["risk"], 0
        else:
            throw = [random.randrange(6) + 1 for _ in range(2)]
            g["risk"] = 0 if 1 in throw else g["risk"] + sum(throw)
            if throw == [1, 1]:
                g["bank"][who] = 0
        if g["bank"][who] >= 40:
            self.state.set_winner(who, "Forty banked.")
        self.tell()
        return self.state.step(rotate_player=g["risk"] == 0)
