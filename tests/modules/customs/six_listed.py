def get_initial_state(): return (0, 0)
def get_current_player(s): return -4 if s[0] == 6 or s[1] == 4 else s[1] % 2
def get_legal_actions(s): return [] if get_current_player(s) == -4 else [str(a) for a in (1, 2) if s[0] + a <= 6]
def apply_action(s, a): return (s[0] + int(a), s[1] + 1)
def get_rewards(s): return [0, 0] if s[0] != 6 else [1, -1] if s[1] % 2 else [-1, 1]
def get_observations(s): return [s, s]
def get_player_name(p): return str(p)
