"""Slips that a checker might take for conventions: of seats, cards, signs, scales and the timing of rewards.

Each is code to append to a small game. `$when` holds everywhere, or in one state.
"""

from random import Random
from string import Template

import oracle

_NAMES = {
    "board": {"legal": "legal_actions", "pay": "returns", "chance": "False"},
    "strings": {
        "legal": "get_legal_actions",
        "pay": "get_rewards",
        "chance": "get_current_player(state) == -1",
    },
}
#: The payoffs in place of `first` and `second`.
_PAYOFFS = [
    *("second, first", "-first, -second", "-first, second", "first, first", "first, 0"),
    *("2 * first, 2 * second", "2 * first, second", "first + 1, second + 1", "first, second + 1"),
    *("(first + 1) / 2, (second + 1) / 2", "1 - first, 1 - second", "max(first, 0), max(second, 0)"),
    *("first**3, second**3", "(first > 0) - (first < 0), (second > 0) - (second < 0)"),
]
_REPAID = {
    "board": """
_pay = returns
def returns(state):
    first, second = _pay(state).values()
    return dict(zip((1, 2), ($payoffs))) if is_terminal(state) and $when else _pay(state)
""",
    "strings": """
_pay = get_rewards
def get_rewards(state):
    first, second = _pay(state)
    return [$payoffs] if get_current_player(state) == -4 and $when else _pay(state)
""",
}
_SEATS = {
    "board": [
        """
_apply = apply_action
def apply_action(state, action):
    new = _apply(state, action)
    return dict(new, current_player=3 - new["current_player"]) if $when else new
""",
        *(
            f"""
_pay = returns
def returns(state):
    first, second, *rest = state["board"]
    return _pay(dict(state, board=[{cells}, *rest]) if is_terminal(state) and $when else state)
"""
            for cells in ("second, first", "2 - first, 2 - second", "(first + 1) % 3, (second + 1) % 3")
        ),
    ],
    "strings": [
        """
_mover = get_current_player
def get_current_player(state):
    return 1 - _mover(state) if _mover(state) >= 0 and $when else _mover(state)
""",
        """
_see = get_observations
def get_observations(state):
    return _see(state)[::-1] if $when else _see(state)
""",
    ],
}
#: What a state pays, given its own reward, that of the state before, and those of all earlier states.
_TIMINGS = [
    "before",
    "_add(before, now) if over else before",
    "_add(earlier, now)",
    "_add(earlier, now) if over else [0, 0]",
    "now if over else [0, 0]",
    "[0, 0] if get_current_player(state) == -1 else now",
    "_add(now, before)",
    "[0, 0] if over else _pay(_apply(state, get_legal_actions(state)[0]))",
    "now if over else _pay(_apply(state, get_legal_actions(state)[-1]))",
]
_RETIMED = """
_apply, _pay = apply_action, get_rewards
def _add(first, second):
    return [first[0] + second[0], first[1] + second[1]]
def _bare(state):
    return {key: value for key, value in state.items() if key not in ("before", "earlier")}
def apply_action(state, action):
    earlier = _add(state.get("earlier", [0, 0]), _pay(state))
    return dict(_apply(state, action), before=_pay(state), earlier=earlier)
def get_rewards(state):
    now, before, earlier = _pay(state), state.get("before", [0, 0]), state.get("earlier", [0, 0])
    state, over = _bare(state), get_current_player(state) == -4
    return ($timing) if $when else now
_see = get_observations
def get_observations(state):
    return _see(_bare(state))
"""
_RENAMED = """
_legal$tag, _apply$tag = $legal, apply_action
def _name$tag(state, action):
    return $name if ($chance) == $by_chance and $when else action
def $legal(state):
    return [_name$tag(state, action) for action in _legal$tag(state)]
def apply_action(state, action):
    owns = [own for own in _legal$tag(state) if _name$tag(state, own) == action]
    return _apply$tag(state, owns[0] if owns else action)
"""
_RETOLD = """
_resample$tag = resample_history
def resample_history(history, player):
    state, told = get_initial_state(), []
    for action in _resample$tag(history, player):
        told.append(_name$tag(state, action))
        state = _apply$tag(state, action)
    return told
"""


def slip(source: str, dialect: str, nodes: list, dice: Random) -> str:
    """A game with one such slip. `nodes` are its positions, as the oracle explores them."""
    sorts = ["payoffs", "seats", "names", *["timing"] * 2 * (dialect == "strings")]
    sort, everywhere = dice.choice(sorts), dice.random() < 0.6
    node = dice.choice([node for node in nodes if sort != "names" or len(node.moves) > 1])
    if sort == "payoffs":
        node = dice.choice([node for node in nodes if node.mover == oracle.OVER])
    when = "True" if everywhere else f"state == {node.state}"
    if sort == "names":
        one, other = dice.sample(sorted(node.moves), 2)
        name = f"{ {one: other, other: one} }.get(action, action)"
        return _renamed(source, dialect, name, tag="", by_chance=node.mover == oracle.CHANCE, when=when)
    code = {"payoffs": _REPAID[dialect], "seats": dice.choice(_SEATS[dialect]), "timing": _RETIMED}[sort]
    return source + Template(code).substitute(
        payoffs=dice.choice(_PAYOFFS), timing=dice.choice(_TIMINGS), when=when
    )


def reworded(source: str) -> str:
    """The same string-dialect module, with a word before each of chance's outcomes."""
    return _renamed(source, "strings", '"draw " + action', tag="_unworded", by_chance=True, when="True")


def _renamed(source: str, dialect: str, name: str, **fields: object) -> str:
    code = _RENAMED + _RETOLD * ("def resample_history" in source)
    return source + Template(code).substitute(_NAMES[dialect], name=name, **fields)
