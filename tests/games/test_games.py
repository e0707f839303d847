"""What holds for every built-in game, and the records that each must match."""

import json
import subprocess
import sys
from copy import deepcopy
from dataclasses import replace
from random import Random

import pytest

from cwm.contract.errors import CwmError
from cwm.games import find, names
from support import FAULTY, ROOT

TRAJECTORIES = ROOT.parent / "shared" / "reference" / "trajectories"

#: The number of action sequences of length 1, 2, ..., summed over the deals.
MOVE_COUNTS = {
    "army5x5a": [13, 169, 2263, 29742],
    "army5x5a_material": [13, 169, 2263, 29742],
    "beacon": [8] * 17 + [16],
    "beacon_flipped": [8] * 17 + [16],
    "connect4": [7, 49, 343, 2401, 16807],
    "kuhn": [12, 24, 12],
    "leduc": [240, 600, 1080, 1920, 2640, 2280, 1080, 240],
    "masked_tictactoe": [9, 72, 504, 3024],
    "mnk": [36, 1260, 42840],
    "tictactoe": [9, 72, 504, 3024, 15120, 54720, 148176, 200448, 127872],
    "trike": [10, 74, 496, 3118, 18126],
}
VARIANTS = [
    *("army5x5a(1)", "army5x5a_material(9)", "beacon(1)", "beacon(2)", "beacon_flipped(1)", "connect4(1,1)"),
    *("connect4(9,4)", "leduc(0)", "leduc(5)", "mnk(1,1,1)", "mnk(2,7,3)", "trike(2)", "trike(9)"),
]


def deals(game):
    return game.initial_states() if game.hidden else [game.initial_state()]


def random_states(game, games=30):
    dice = Random(0)
    for _ in range(games):
        state = dice.choice(deals(game))
        yield state
        while not game.is_terminal(state):
            state = game.apply_action(state, dice.choice(game.legal_actions(state)))
            yield state


def after(game, actions, board=None):
    state = {"board": board, "current_player": 1} if board else game.initial_state()
    for action in actions:
        assert action in game.legal_actions(state)
        state = game.apply_action(state, action)
    return state


@pytest.mark.parametrize("spec", [*names(), *VARIANTS])
def test_a_game_keeps_the_contract(spec):
    game = find(spec)
    boards = [deal["board"] for deal in deals(game)]
    assert game.initial_state() == {"board": min(boards), "current_player": 1}
    assert len(set(map(tuple, boards))) == len(boards)
    for state in random_states(game):
        before = deepcopy(state)
        actions, returns, over = game.legal_actions(state), game.returns(state), game.is_terminal(state)
        assert list(state) == ["board", "current_player"]
        assert state["current_player"] in (1, 2)
        assert [type(cell) for cell in state["board"]] == [int] * len(boards[0])
        assert actions == sorted(set(actions))
        assert over is (not actions)
        assert returns == {1: returns[1], 2: -returns[1]}
        assert over or returns[1] == 0
        assert (
            game.payoff_bounds[0] <= min(returns.values()) <= max(returns.values()) <= game.payoff_bounds[1]
        )
        assert all(game.apply_action(state, action) != state for action in actions)
        for player in (1, 2) if game.hidden else ():
            seen = game.observation(state, player)
            guesses = game.infer_states(seen, player)
            assert seen != state["board"]
            assert all(game.observation(guess, player) == seen for guess in guesses)
            flipped = game.name == "beacon_flipped" and state["board"][-1] == 1
            assert guesses.count(state) == (0 if flipped else 1)
        assert state == before


@pytest.mark.parametrize("name", names())
def test_move_counts(name):
    game, counts = find(name), []
    ways = {(1, *deal["board"]): 1 for deal in deals(game)}
    for _ in MOVE_COUNTS[name]:
        previous, ways = ways, {}
        for (player, *board), count in previous.items():
            state = {"board": board, "current_player": player}
            for action in game.legal_actions(state):
                child = game.apply_action(state, action)
                key = (child["current_player"], *child["board"])
                ways[key] = ways.get(key, 0) + count
        counts.append(sum(ways.values()))
    assert counts == MOVE_COUNTS[name]


@pytest.mark.skipif(not TRAJECTORIES.is_dir(), reason="the recorded games are not beside this checkout")
@pytest.mark.parametrize("name", names())
def test_recorded_transitions(name):
    game = find(name)
    lines = (TRAJECTORIES / f"{name.removesuffix('_flipped')}.jsonl").read_text().splitlines()
    assert lines
    for line in map(json.loads, lines):
        state = game.apply_action(line["state"], line["action"])
        assert game.legal_actions(line["state"]) == sorted(line["legal_actions"])
        assert state == line["next_state"]
        assert game.is_terminal(state) == line["terminal"]
        assert game.returns(state) == {int(player): paid for player, paid in line["returns"].items()}


@pytest.mark.parametrize("label", FAULTY, ids=lambda label: label["file"])
def test_a_witness_is_a_legal_game(label):
    game, witness = find(label["game"]), label["witness"]
    assert witness["deal"] is None or witness["deal"] in [deal["board"] for deal in deals(game)]
    after(game, witness["actions"], witness["deal"])


@pytest.mark.parametrize(
    ("squares", "action", "plain", "material"),
    [
        ({0: 1, 1: 2, 24: 4}, 5, 0, 1),
        ({0: 1, 23: 5, 24: 4}, 5, 0, -1),
        ({0: 1, 5: 5, 24: 4}, 5, 0, 0),
        ({0: 1, 5: 4, 23: 5, 24: 6}, 5, 1, 1),
    ],
)
def test_the_last_ply_of_the_army_games(squares, action, plain, material):
    board = [squares.get(square, 0) for square in range(25)] + [6]
    for spec, paid in (("army5x5a(7)", plain), ("army5x5a_material(7)", material)):
        game = find(spec)
        state = after(game, [action], board)
        assert game.is_terminal(state)
        assert game.returns(state)[1] == paid


@pytest.mark.parametrize(("spec", "count"), [("kuhn", 2), ("leduc", 20), ("beacon", 2)])
def test_the_first_inference_is_every_deal_that_looks_the_same(spec, count):
    game = find(spec)
    for player in (1, 2):
        seen = game.observation(game.initial_state(), player)
        alike = [deal for deal in deals(game) if game.observation(deal, player) == seen]
        assert game.infer_states(seen, player) == alike
        assert len(alike) == count


@pytest.mark.parametrize("name", names())
def test_every_parameter_shows_in_the_text_and_the_spec(name):
    game = find(name)
    assert game.spec == name
    assert 10 < len(game.summary) < 100
    for setting in game.parameters():
        other = replace(game, **{setting.name: setting.default - 1})
        assert other.paragraphs() != game.paragraphs()
        assert other.spec == f"{name}({setting.name}={setting.default - 1})"
        assert find(other.spec) == other


def test_no_two_games_have_one_text():
    texts = {find(name).text() for name in names()}
    assert len(texts) == len(names())
    assert max(len(line) for text in texts for line in text.splitlines()) <= 100


@pytest.mark.parametrize("name", names())
def test_drawing_shows_every_cell_of_any_board(name):
    game = find(name)
    board = game.initial_state()["board"]
    for wrong in ([], board[1:], [*board, 0]):
        assert game.draw(wrong) == str(wrong)
    for cell in range(len(board)):
        for value in (-77, 77):
            assert str(value) in game.draw([*board[:cell], value, *board[cell + 1 :]])


def test_pictures():
    assert find("connect4(2,3)").draw([0, 0, 0, 1, 0, 2]) == ". . .\nX . O"
    assert find("trike(3)").draw([0, 1, 4, 0, 6, 0]) == "  .\n x O\n. # ."


@pytest.mark.parametrize(
    "spec", ["mnk(3,4,3)", "mnk(m=3, n=4, k=3)", " mnk ( 3, k = 3, n=4, ) ", "mnk(k=3,n=4,m=3)"]
)
def test_spellings_of_one_game(spec):
    assert find(spec).spec == "mnk(m=3,n=4,k=3)"


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("conect4", "Did you mean connect4"),
        ("chess", "The games are army5x5a, "),
        ("", "no game"),
        ("_game", "no game"),
        ("kernels", "no game"),
        ("openspiel", "no game"),
        ("beacon(t=6)", "Did you mean T"),
        ("mnk(size=6)", "Its parameters are m, n, k"),
        ("beacon(T=6", "cannot read"),
        ("beacon(T=1.5)", "whole number"),
        ("mnk(3,,3)", "cannot read"),
        ("beacon(T=0)", "from 1 to 1000, not 0"),
        ("connect4(rows=99999)", "from 1 to 25"),
        ("beacon(1,2)", "too many"),
        ("beacon(1,T=2)", "twice"),
        ("tictactoe(m=4)", "no parameters"),
        ("mnk(3,3)", "no line of 4 fits"),
    ],
)
def test_a_bad_spec_is_explained(spec, message):
    with pytest.raises(CwmError, match=message):
        find(spec)


def test_the_games_load_without_the_heavy_libraries():
    script = (
        "import sys; from cwm.games import find, names; [find(name).text() for name in names()];"
        "print(sorted({'numba', 'pyspiel'} & sys.modules.keys()))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "[]\n"


@pytest.mark.parametrize("spec", ["kuhn", "leduc", "leduc(0)", "leduc(5)", "beacon(1)", "mnk(2,2,2)"])
def test_the_payoff_bounds_are_the_extremes_of_the_whole_tree(spec):
    game, payoffs = find(spec), set()
    waiting = deals(game)
    while waiting:
        payoffs.update(game.returns(state := waiting.pop()).values())
        waiting += [game.apply_action(state, action) for action in game.legal_actions(state)]
    assert game.payoff_bounds == (min(payoffs), max(payoffs))
