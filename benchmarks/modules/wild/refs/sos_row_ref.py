import re
import textarena as ta


class Sos(ta.Env):
    def reset(self, num_players=2, seed=None):
        self.state = ta.TwoPlayerState(num_players, seed)
        self.state.reset({"strip": "." * 8, "made": [0, 0]}, lambda player_id, game_state: "Spell SOS.")
        self.tell()

    def options(self):
        return [f"[{i} {x}]" for i, ch in enumerate(self.state.game_state["strip"]) for x in "SO" if ch == "."]

    def tell(self):
        text = self.state.game_state["strip"] + "\nAvailable moves: " + ", ".join(self.options())
        self.state.add_observation(text, ta.ObservationType.GAME_BOARD)

    def step(self, action):
        g = self.state.game_state
        found = re.search(r"\[(\d) ([SO])\]", action)
        if not found or found[0] not in self.options():
            self.state.set_invalid_move("Not an available move.")
            return self.state.step()
        i = int(found[1])
        g["strip"] = g["strip"][:i] + found[2] + g["strip"][i + 1:]
        new = len(re.findall("(?=SOS)", g["strip"])) - sum(g["made"])
        g["made"][self.state.current_player_id] += new
        if not self.options():
            if len(set(g["made"])) == 1:
                self.state.set_draw("Level.")
            else:
                self.state.set_winner(g["made"].index(max(g["made"])), "Most words.")
        self.tell()
        return self.state.step(rotate_player=not new)
