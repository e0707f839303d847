"""The board dialect, told to a language model."""

_FUNCTIONS = """\
Write one Python module that uses only the standard library and defines these functions at its top level.
They must be pure: no randomness, no input or output, no state kept between calls, and no change to an argument.
A state is a dict with exactly the keys "board" and "current_player".

- initial_state() gives the first state.
- legal_actions(state) gives the list of legal actions, each once.
- apply_action(state, action) gives the new state after a legal action.
- is_terminal(state) gives True if the game is over, and False otherwise.
- returns(state) gives {1: payoff, 2: payoff}, both 0 before the end."""

_HIDDEN = """
- initial_states() gives the list of all the deals, which are equally likely.
- observation(state, player) gives the board as that player sees it: a list with -1 for what is hidden.
- infer_states(obs, player) gives the list of all the full states that fit that observation, each with the
  current player that its board implies."""


def contract_text(hidden: bool) -> str:
    return _FUNCTIONS + _HIDDEN * hidden
