"""The functions of the string dialect, in whose terms classes are read too."""

from cwm.contract.rules import VALUE

STRING_FUNCTIONS = (
    *("get_initial_state", "apply_action", "get_current_player", "get_legal_actions", "get_rewards"),
    *("get_observations", "get_player_name"),
)
#: By each method of Rules, the function behind it.
OWN_NAMES = {
    "initial_state": "get_initial_state",
    "initial_states": "get_initial_state",
    "deals": "get_initial_state",
    "is_terminal": "get_current_player",
    "current_player": "get_current_player",
    "legal_actions": "get_legal_actions",
    "chance_weights": "get_legal_actions",
    "returns": "get_rewards",
    "observation": "get_observations",
    "value": VALUE,
    "resample": "resample_history",
}
