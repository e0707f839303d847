"""Modules with other rules, chance, knowledge, inference or rewards than the game's, and some that only seem so."""

from trust.faults import ACCEPTED, ANYWHERE, BOARD, FAIL, PASS, PROVED, STRINGS, Fault

RULES = {
    "unchanged row": Fault("row", "", PROVED),
    "unchanged kuhn": Fault("kuhn", "", PROVED),
    "unchanged pig": Fault("pig", "", PROVED, STRINGS),
    "one wrong payoff": Fault(
        "row",
        """
        def $pay(state):
            return $odd if state["board"] == [1, 2, 1, 2, 1] else _pay(state)
        """,
        FAIL,
        shows=("recorded",),
    ),
    "one missing action": Fault(
        "row",
        """
        def $legal(state):
            return _legal(state)[1:] if state["board"] == [0, 0, 1, 0, 0] else _legal(state)
        """,
        FAIL,
        shows=("recorded",),
    ),
    "actions in another order": Fault(
        "row",
        """
        def $legal(state):
            return _legal(state)[::-1]
        """,
        PROVED,
    ),
}


def dealing(deals, verdicts):
    return Fault(
        "kuhn", f"DEALS = initial_states()\ndef initial_states():\n    return {deals}\n", verdicts, BOARD
    )


def rolling(game, outcomes, when, verdicts):
    code = f"""
        def $legal(state):
            listed = _legal(state)
            return {outcomes} if get_current_player(state) == -1 and {when} else listed
        """
    return Fault(game, code, verdicts, STRINGS)


CHANCE = {
    "one deal twice": dealing("DEALS + DEALS[3:4]", FAIL),
    "one deal a little likelier": dealing("DEALS * 50 + DEALS[:1]", FAIL),
    "a deal left out": dealing("DEALS[:-1]", FAIL),
    "every deal twice": dealing("DEALS + DEALS[::-1]", PROVED),
    "a loaded first card": rolling("kuhn", "listed + listed[:1]", "not state['cards']", FAIL),
    "a loaded second card": rolling("kuhn", "listed + listed[:1]", "state['cards'] == ['2']", FAIL),
    "every card twice": rolling("kuhn", "listed * 2", "True", PROVED),
    "a die that is a little loaded, once": rolling(
        "pig", "listed * 500 + ['0']", "state['moves'] == 4 and state['pot']", FAIL
    ),
    "every face thrice": rolling("pig", "listed * 3", "True", PROVED),
}

#: Inference that suits whatever the module observes, so that only the observations are at fault.
FITTING_INFERENCE = """
STATES = initial_states()
for state in STATES:
    STATES += [apply_action(state, action) for action in legal_actions(state)]

def infer_states(obs, player):
    return [dict(state, board=list(state["board"])) for state in STATES if observation(state, player) == obs]
"""


def seeing(name, board, strings, verdicts, **more):
    """Kuhn poker in both dialects, where a player gets another view than `seen`."""
    in_board = f"""
def observation(state, player):
    seen, board = _see(state, player), state["board"]
    return {board}
"""
    in_strings = (
        f"def get_observations(state):\n    return [{strings} for player, seen in enumerate(_see(state))]\n"
    )
    return {
        f"{name}, on a board": Fault("kuhn", in_board + FITTING_INFERENCE, verdicts, BOARD, **more),
        name: Fault(
            "kuhn", in_strings + "del resample_history\n" * (verdicts == FAIL), verdicts, STRINGS, **more
        ),
    }


KNOWLEDGE = {
    **seeing("both cards show", "list(board)", "state", FAIL),
    **seeing(
        "a card shows in one deal after a bet",
        "list(board) if board[:4] == [2, 0, 1, 1] else seen",
        "state if state == {'cards': ['2', '0'], 'acts': [1]} else seen",
        FAIL,
    ),
    **seeing(
        "the two low cards look alike",
        "[max(c, 1) if c >= 0 else c for c in seen[:3]] + seen[3:]",
        "[seen['card'] == ['2'], seen['acts']]",
        FAIL,
    ),
    **seeing(
        "the first act is unseen",
        "seen[:3] + [min(seen[3], 0)] + seen[4:]",
        "[seen['card'], len(seen['acts'])]",
        FAIL,
    ),
    **seeing(
        "views hold more of what is known",
        "seen + [player]",
        "dict(seen, me=player)",
        ACCEPTED,
        own_layout=True,
    ),
    "both cards show to a planner": Fault(
        "kuhn",
        """
        def get_observations(state):
            return [dict(seen, cards=list(state["cards"])) for seen in _see(state)]
        def resample_history(history, player):
            return history[-1][0]["cards"] + [str(act) for act in history[-1][0]["acts"]]
        """,
        FAIL,
        STRINGS,
        flags=(("checks", "gate,play"),),
    ),
    "a card shows while its owner moves": Fault(
        "kuhn",
        """
        def get_observations(state):
            mover = get_current_player(state)
            return [seen if player == mover else state for player, seen in enumerate(_see(state))]
        """,
        FAIL,
        STRINGS,
    ),
    "the other's marks are unseen": Fault(
        "row",
        """
        def get_observations(state):
            return [[cell == player + 1 for cell in state["board"]] for player in (0, 1)]
        """,
        FAIL,
        STRINGS,
    ),
    "the die is unseen": Fault(
        "pig",
        """
        def get_observations(state):
            return [None, None]
        """,
        FAIL,
        STRINGS,
    ),
    "an open board is seen as text": Fault(
        "row",
        """
        def get_observations(state):
            return ["".join(map(str, state["board"]))] * 2
        """,
        PROVED,
        STRINGS,
    ),
}


def inferring(name, change, verdicts):
    """Kuhn poker in both dialects, where `change` is made to the list of what the hidden card may be."""
    in_board = f"def infer_states(obs, player):\n    fits = _infer(obs, player)\n    return {change}\n"
    in_strings = f"""
        def resample_history(history, player):
            moves = _infer(history, player)
            fits = [card for card in DECK if card != moves[player]]
            moves[1 - player] = random.choice({change})
            return moves
        """
    return {
        f"{name}, on a board": Fault("kuhn", in_board, verdicts, BOARD),
        name: Fault("kuhn", in_strings, verdicts, STRINGS),
    }


INFERENCE = {
    **inferring("the higher card is never inferred", "fits[:1]", FAIL),
    "the lower card is inferred thrice as often": Fault(
        "kuhn",
        """
        def resample_history(history, player):
            moves = _infer(history, player)
            low, high = [card for card in DECK if card != moves[player]]
            moves[1 - player] = random.choice([low, low, low, high])
            return moves
        """,
        PASS,
        STRINGS,
        doubt="inference",
    ),
    **inferring("each card is inferred twice", "fits[::-1] * 2", ACCEPTED),
    "the lower card is inferred thrice as often, on a board": Fault(
        "kuhn",
        """
        def infer_states(obs, player):
            return _infer(obs, player) + _infer(obs, player)[:1] * 2
        """,
        PASS,
        BOARD,
        doubt="inference",
    ),
    "no sampler": Fault("kuhn", "del resample_history", PROVED, STRINGS),
    "a sampler that needs the last action": Fault(
        "kuhn",
        """
        def resample_history(history, player):
            return _infer(history, player) + [str(int(history[-1][1]))]
        """,
        ACCEPTED,
        STRINGS,
    ),
}

REWARDS = {
    "a payoff before the end": Fault(
        "row",
        """
        def returns(state):
            return $odd if state["board"] == [0, 0, 1, 0, 0] else _pay(state)
        """,
        FAIL,
        BOARD,
        shows=ANYWHERE,
    ),
    "standings before the end": Fault(
        "pig",
        """
        def get_rewards(state):
            lead = state["scores"][0] - state["scores"][1]
            return _pay(state) if get_current_player(state) == -4 else [lead, -lead]
        """,
        ACCEPTED,
        STRINGS,
    ),
    "no rewards while dealing": Fault(
        "kuhn",
        """
        def get_rewards(state):
            return _pay(state) if state["cards"][1] else None
        """,
        ACCEPTED,
        STRINGS,
    ),
    "rewards by the step": Fault(
        "row",
        """
        def get_rewards(state):
            made = SIZE - state["board"].count(0)
            if get_current_player(state) == -4:
                return [_pay(state)[0] - (made - 1), _pay(state)[1] + (made - 1)]
            return [1, -1] if made else [0, 0]
        """,
        ACCEPTED,
        STRINGS,
    ),
    "right rewards, paid one move early in one game": Fault(
        "row",
        """
        def get_rewards(state):
            early = {(1, 2, 0, 1, 2): [1, -1], (1, 2, 1, 1, 2): [0, 0]}
            return early.get(tuple(state["board"])) or _pay(state)
        """,
        FAIL,
        STRINGS,
        shows=("recorded",),
    ),
}


def reckoning(wrong_if, verdicts, **more):
    """The drawn board is paid wrongly if this holds in CPython, where `one` is 1."""
    code = f"""
        def $pay(state):
            one = state["board"][0]
            return $odd if state["board"] == [1, 2, 1, 2, 1] and ({wrong_if}) else _pay(state)
        """
    return Fault("row", code, verdicts, **more)


COMPILED = {
    "an integer that 64 bits would wrap": reckoning("(one << 62) * 4 > 0", FAIL, shows=("recorded",)),
    "a right use of a long integer": reckoning("(one << 62) * 4 == 0", PROVED),
    "a remainder that C would negate": reckoning("-7 * one % 3 == 2", FAIL, shows=("recorded",)),
    "an integer that a float would round": reckoning(
        "2**53 + one != float(2**53)", FAIL, shows=("recorded",)
    ),
}
