"""Choosing from a state that the caller made, and from one player's observations alone."""

import copy
import json
from random import Random

import numpy as np
import pytest

import cwm
from cwm.contract.cursor import Cursor
from cwm.contract.errors import Fault
from cwm.planners import ISMCTS, MCTS
from support import MODULES, variant

KUHN = "strings/kuhn_poker.py"
NEEDS_EVERY_TURN = (
    "    own = observation",
    "    assert len(obs_action_history) == 1 + len(observation['bets']) // 2\n    own = observation",
)


def turns(rules, seed):
    """Each turn of a random game, with the mover's history."""
    cursors, histories = list(Cursor.start(rules).at_random(Random(seed))), {}
    for cursor, after in zip(cursors, cursors[1:], strict=False):  # noqa: RUF007
        if (player := cursor.mover) >= 0:
            seen, earlier = rules.observation(cursor.state, player), histories.setdefault(player, [])
            yield cursor.state, player, [*earlier, (seen, None)]
            earlier.append((seen, after.action))


@pytest.mark.parametrize("engine", ["native", "python"])
def test_a_board_may_be_built_of_any_ints(engine):
    rules, cells = cwm.load(MODULES / "tictactoe__plain.py", engine), [2, 2, 0, 1, 1, 0, 1, 1, 2]
    for board in (cells, tuple(cells), np.array(cells)):
        assert MCTS(30).choose(rules, {"board": board, "current_player": np.int8(1), "note": ""}) == 5
        assert MCTS(30).choose(rules, {"board": board, "current_player": 2}) == 2


@pytest.mark.parametrize("engine", ["native", "python"])
def test_a_state_may_be_built_or_edited(engine):
    rules = cwm.load(MODULES / "strings/tic_tac_toe.py", engine)
    for state in (rules.initial_state(), copy.deepcopy(rules.initial_state()), {**rules.initial_state()}):
        state["grid"][0][:2], state["grid"][2][:2] = "xx", "oo"
        state["turn"] = 1
        assert MCTS(200).choose(rules, state) == "o(2,2)"
        assert state["grid"][2] == ["o", "o", None]


@pytest.mark.parametrize("edits", [[], [NEEDS_EVERY_TURN]])
def test_a_hidden_state_is_taken_by_what_its_mover_sees(tmp_path, edits):
    (tmp_path / "strings").mkdir()
    rules = cwm.load(variant(tmp_path, KUHN, *edits), "python")
    state = Cursor.start(rules).after("Deal:0").after("Deal:1").after("Pass").after("Bet").state
    assert MCTS(30).choose(rules, state) == "Pass"
    state["cards"][0] = 2
    assert MCTS(30).choose(rules, state) == "Bet"
    for card, best in ((0, "Pass"), (2, "Bet")):
        built = {"cards": [card, None], "bets": ["Pass"]}
        assert ISMCTS(30).choose(rules, rules.apply_action(built, "Bet")) == best


def test_a_game_too_large_to_search_is_resampled(monkeypatch):
    monkeypatch.setattr("cwm.planners.situations._MOST_POSITIONS", 1)
    rules = cwm.load(MODULES / KUHN, "python")
    assert MCTS(30).choose(rules, {"cards": [2, 0], "bets": ["Pass", "Bet"]}) == "Bet"


@pytest.mark.parametrize(
    "spec",
    [
        MODULES / KUHN,
        MODULES / "strings/tic_tac_toe.py",
        MODULES / "tictactoe__plain.py",
        "leduc",
        "openspiel:kuhn_poker",
    ],
    ids=["histories", "open strings", "open board", "inference", "openspiel"],
)
def test_observations_alone_give_the_move_that_the_true_state_does(spec):
    rules, planner = cwm.load(spec, "python"), MCTS(8, samples=2)
    for seed in range(3):
        for state, player, history in turns(rules, seed):
            stored = json.loads(json.dumps(history))
            assert planner.choose_from(rules, player, stored, seed) == planner.choose(rules, state, seed)


@pytest.mark.parametrize(
    ("module", "arguments", "words"),
    [
        ("tictactoe__plain.py", [[0] * 9], 'is {"board"'),
        ("tictactoe__plain.py", [{"board": [0] * 9, "current_player": 0}], "must be 1 or 2, not 0"),
        ("tictactoe__plain.py", [{"board": [0], "current_player": 1}], "from this state: is_terminal raises"),
        (KUHN, [None], "is a dict, not None"),
        (KUHN, [{"cards": [0, 1]}], "from this state: get_current_player raises KeyError: 'bets'"),
        (KUHN, [{"cards": [7, 1], "bets": []}], "no game of .* in which player 0 sees {'card': 7"),
        (KUHN, [2, [({}, None)]], r"players are \[0, 1\], not 2"),
        (KUHN, [0, []], "a history is a list"),
        (KUHN, [0, {"card": 0, "bets": []}], "a history is a list"),
        (KUHN, [0, [("0", None)]], "no game of .*resample_history raises TypeError"),
        (
            KUHN,
            [0, [({"card": 0, "bets": []}, "Bet"), ({"card": 0, "bets": ["Pass", "Bet"]}, None)]],
            "no game",
        ),
        ("kuhn__match.py", [1, [([9], None)]], "no game of"),
    ],
)
def test_what_the_caller_got_wrong_is_no_fault_of_the_module(module, arguments, words):
    choose = MCTS(5).choose_from if arguments[1:] else MCTS(5).choose
    with pytest.raises(cwm.CwmError, match=words) as raised:
        choose(cwm.load(MODULES / module, "python"), *arguments)
    assert not isinstance(raised.value, Fault)
