"""Weighted chance, tuples as actions, and collections as lists."""

import pytest

import cwm
from cwm.contract.engine import engine_of
from cwm.contract.errors import Fault
from cwm.planners import ISMCTS, MCTS

DICE = """
ODDS = {str(total): (6 - abs(total - 7)) / 36 for total in range(2, 13)}
def get_initial_state(): return {"bet": None, "sum": None}
def get_current_player(s): return 0 if s["bet"] is None else -1 if s["sum"] is None else -4
def get_player_name(player): return str(player)
def get_legal_actions(s): return {0: ["middle", "edges"], -1: list(ODDS), -4: []}[get_current_player(s)]
def apply_action(s, action): return {**s, "bet": action} if s["bet"] is None else {**s, "sum": int(action)}
def get_observations(s): return [s, s]
def get_rewards(s):
    won = 0 if s["sum"] is None else 1 if (5 <= s["sum"] <= 9) == (s["bet"] == "middle") else -1
    return [won, -won]
"""
NO_LIST = 'def get_legal_actions(s): return ["middle", "edges"] if s["bet"] is None else []\n'
PLAIN = "tictactoe__plain.py"
CELLS = """
_listed, _applied = legal_actions, apply_action
def legal_actions(state): return [{} for cell in _listed(state)]
def apply_action(state, action): return _applied(state, {})
"""
PAIRS = CELLS.format("divmod(cell, 3)", "3 * action[0] + action[1]")
TUPLES = {
    "pairs": PAIRS,
    "nested": CELLS.format("('put', (cell, None))", "action[1][0]"),
    "among ints": CELLS.format("(cell,) if cell else 0", "action[0] if action else 0"),
    "named": "Move = namedtuple('Move', 'row col')"
    + CELLS.format("Move(cell // 3, cell % 3)", "3 * action.row + action.col"),
}
AS_TUPLES = """
_listed, _applied = get_legal_actions, apply_action
def get_legal_actions(state): return [(action[0], action[1:]) for action in _listed(state)]
def apply_action(state, action): return _applied(state, action[0] + action[1])
"""


@pytest.fixture
def dice(tmp_path):
    def write(outcomes=None, more=""):
        path = tmp_path / f"dice_{len(list(tmp_path.iterdir()))}.py"
        path.write_text(DICE + more + f"def get_chance_outcomes(s): return {outcomes}\n" * bool(outcomes))
        return path

    return write


def games_on_both_engines(path, planner=MCTS(30)):  # noqa: B008
    games = []
    for engine in ("native", "python"):
        rules, moves = cwm.load(path, engine), []
        state = rules.initial_state()
        while not rules.is_terminal(state):
            chance = rules.current_player(state) < 0
            moves.append(
                rules.legal_actions(state)[0] if chance else planner.choose(rules, state, len(moves))
            )
            state = rules.apply_action(state, moves[-1])
        assert engine == "python" or (engine_of(rules).kind, engine_of(rules).interpreted) == ("native", 0)
        games.append(moves)
    assert games[0] == games[1]
    return games[0]


@pytest.mark.parametrize(
    ("outcomes", "more"),
    [
        ("ODDS", ""),
        ("[('13', 0), *[(a, p / 2) for a, p in ODDS.items()] * 2]", ""),
        ("ODDS.items()", NO_LIST),
    ],
    ids=["dict", "repeats and zeros", "no list"],
)
def test_the_planner_bets_by_the_odds(dice, outcomes, more):
    assert games_on_both_engines(dice(outcomes, more), MCTS(2000))[0] == "middle"


@pytest.mark.parametrize(("outcomes", "bet"), [(None, "edges"), ("ODDS", "middle")])
def test_so_does_information_set_mcts(dice, outcomes, bet):
    rules = cwm.load(dice(outcomes), "python")
    assert ISMCTS(3000).choose(rules, rules.initial_state()) == bet


def test_odds_are_compared_on_either_side(dice, check):
    even, weighted = dice(), dice("ODDS")
    assert [finding.function for finding in check(even, weighted).findings] == ["get_legal_actions"]
    [finding] = check(weighted, even, engine="native").findings
    assert finding.function == "get_chance_outcomes" and 12 in finding.lines
    repeats = "def get_legal_actions(s): return [a for a, p in ODDS.items() for _ in range(round(36 * p))]"
    repeats += ' if s["bet"] else ["middle", "edges"]\n'
    assert check(weighted, dice(more=repeats), checks="hunt", engine="native").verdict == "proved"


@pytest.mark.parametrize(
    ("outcomes", "words"),
    [
        ("{a: 36 * p for a, p in ODDS.items()}", "add up to 36"),
        ("list(ODDS)", "pairs of an action"),
        ("None", "pairs of an action"),
        ("{**ODDS, '2': float('nan')}", "pairs of an action"),
        ("{**ODDS, '2': -1 / 36, '3': 4 / 36}", "pairs of an action"),
        ("{int(a): p for a, p in ODDS.items()}", "strings or tuples"),
        ("{'7': 1}", "no probability for"),
        ("{**ODDS, '2': 0, '1': 1 / 36}", r"\['1'\], which get_legal_actions does not list"),
    ],
)
def test_bad_odds_are_refused(dice, outcomes, words):
    with pytest.raises(Fault, match=f"get_chance_outcomes .*{words}"):
        rules = cwm.load(dice(outcomes), "python")
        MCTS(5).choose(rules, rules.initial_state())


@pytest.mark.parametrize("shape", TUPLES)
def test_tuples_are_given_and_taken_on_both_engines(edited, shape):
    moves = games_on_both_engines(edited(PLAIN, more=TUPLES[shape]))
    assert {type(move).__name__ for move in moves} - {"int"} == {"Move" if shape == "named" else "tuple"}


def test_tuples_are_resampled_too(edited):
    more = AS_TUPLES + "_drawn = resample_history\ndef resample_history(history, player):\n"
    more += "    assert all(type(action) is tuple for _, action in history[:-1])\n"
    more += "    return [(action[0], action[1:]) for action in _drawn(history, player)]"
    assert games_on_both_engines(edited("strings/kuhn_poker.py", more=more))[0][0] == "D"


@pytest.mark.parametrize("body", ["3 * action[0] + action[1]", "3 * action[0] + action[1] + 0 * len(state)"])
def test_a_translation_is_given_the_tuple(edited, check, tmp_path, body):
    (actions := tmp_path / "cells.py").write_text(f"def to_game(action, state):\n    return {body}\n")
    report = check(edited(PLAIN, more=PAIRS), "tictactoe", actions=actions, engine="native")
    assert report.verdict == "pass"


def test_a_finding_shows_tuples_as_text(edited, check):
    slip = edited(PLAIN, "(0, 4, 8), (2, 4, 6),", "(0, 4, 8),", more=PAIRS)
    finding = check(slip, edited(PLAIN, more=PAIRS), gate_games=100).findings[0]
    assert {"(0, 2)", "(1, 1)", "(2, 0)"} < set(finding.actions)


@pytest.mark.parametrize(
    "collection",
    [
        "dict.fromkeys({})",
        "dict.fromkeys({}).keys()",
        "dict(enumerate({})).values()",
        "deque({})",
        "(c for c in {})",
    ],
)
def test_any_collection_is_a_list_of_actions(edited, collection):
    more = f"_listed = legal_actions\ndef legal_actions(state): return {collection.format('_listed(state)')}"
    assert games_on_both_engines(edited(PLAIN, more=more)) == games_on_both_engines(edited(PLAIN))


def test_a_generator_cannot_hide_a_change_to_the_state(edited):
    rules = cwm.load(
        edited(PLAIN, more="def legal_actions(state):\n    yield state['board'].pop()"), "python"
    )
    with pytest.raises(Fault, match="legal_actions changes its argument"):
        rules.legal_actions(rules.initial_state())
