import re
import textarena as ta


class Nim(ta.Env):
    def reset(self, num_players=2, seed=None):
        self.state = ta.TwoPlayerState(num_players, seed)
        self.state.reset({"heaps": [2, 3, 4]}, lambda player_id, game_state: "Nim: do not take the last object.")
        self.tell()

    def options(self):
        return {f"[{h} {k + 1}]": (h, k + 1) for h in range(3) for k in range(self.state.game_state["heaps"][h])}

    def tell(self):
        text = f"Piles: {self.state.game_state['heaps']}\nAvailable moves: " + ", ".join(self.options())
        self.state.add_observation(text, ta.ObservationType.GAME_BOARD)

    def step(self, action):
        found = re.search(r"\[\d+\s+\d+\]", action)
        move = found and self.options().get(" ".join(found.group().split()))
        if not move:
            self.state.set_invalid_move("Not an available move.")
        else:
            self.state.game_state["heaps"][move[0]] -= move[1]
            if not self.options():
                self.state.set_winner(self.state.current_player_id ^ 1, "Last object taken.")
            self.tell()
        return self.state.step()
