"""The tuned kernels answer as the readable definitions do, and refuse what they cannot represent."""

from dataclasses import dataclass
from random import Random

import numpy as np
import pytest

from cwm.contract import abi
from cwm.contract.engine import engine_of
from cwm.games import find
from cwm.games.connect4 import Connect4
from cwm.games.kernels import adopt_kernel
from cwm.loading import load

SPECS = [
    *("tictactoe", "mnk", "mnk(1,1,1)", "mnk(1,9,3)", "mnk(9,1,2)", "mnk(5,2,2)", "mnk(3,7,4)", "mnk(8,8,5)"),
    *("mnk(2,25,6)", "connect4", "connect4(1,1)", "connect4(4,4)", "connect4(8,8)", "connect4(3,21)"),
    *("connect4(25,2)", "army5x5a", "army5x5a(1)", "army5x5a_material", "army5x5a_material(12)"),
]
MARGIN, UNTOUCHED = 128, -12345


class Kernel:
    """A kernel with two states, each between margins that it must not write to."""

    def __init__(self, spec):
        self.game, self.engine = find(spec), engine_of(load(spec, engine="python"))
        assert adopt_kernel(self.engine, self.game)
        self.memory = np.full((2, self.engine.width + 2 * MARGIN), UNTOUCHED, np.int64)
        self.rows = self.memory[:, MARGIN:-MARGIN]
        self.answer = np.zeros(abi.ANSWER_WORDS, np.int64)

    def step(self, source, action, target):
        addresses = [array.ctypes.data for array in (self.rows[source], self.rows[target], self.answer)]
        self.answer[: abi.ACTIONS] = UNTOUCHED
        return abi.Step(self.engine.step)(
            self.engine.context, addresses[0], action, *addresses[1:], abi.AUDIT
        )

    def start(self, state):
        self.engine.put(state, self.rows[1])
        return self.step(1, abi.STAY, 0)

    def assert_at(self, row, state):
        game, answer = self.game, self.answer
        assert self.engine.get(self.rows[row].ctypes.data) == state
        assert answer[abi.MOVER] == (abi.OVER if game.is_terminal(state) else state["current_player"] - 1)
        assert answer[abi.ACTIONS :][: answer[abi.COUNT]].tolist() == game.legal_actions(state)
        assert answer.view(np.float64)[abi.PAYOFFS :][:2].tolist() == list(game.returns(state).values())

    def play_out(self, state, dice):
        assert self.start(state) == abi.OK
        row = 0
        self.assert_at(row, state)
        while actions := self.game.legal_actions(state):
            action, target, before = dice.choice(actions), dice.randrange(2), self.rows[row].copy()
            assert self.step(row, action, target) == abi.OK
            assert target == row or (self.rows[row] == before).all()
            row, state = target, self.game.apply_action(state, action)
            self.assert_at(row, state)
        return state


def scattered(game, dice):
    """Any board with the game's values: it may be won by either side or both, or have floating discs."""
    board, density = game.initial_state()["board"], dice.random()
    army = game.name.startswith("army")
    board = [dice.randint(1, 6 if army else 2) * (dice.random() < density) for _ in board]
    if army:
        board[-1] = dice.randint(max(0, game.cap - 10), game.cap + 1)
    return {"board": board, "current_player": dice.randint(1, 2)}


@pytest.mark.parametrize("spec", SPECS)
def test_the_same_games_as_the_definition(spec):
    kernel, dice = Kernel(spec), Random(0)
    for _ in range(40):
        kernel.play_out(kernel.game.initial_state(), dice)
    for _ in range(150):
        kernel.play_out(scattered(kernel.game, dice), dice)


def test_a_player_without_a_move_passes():
    kernel = Kernel("army5x5a")
    # Player 2 fills the grid, and has no cavalry on square 21 to reach the other general.
    state = {"board": [4, *[6] * 20, 5, 6, 6, 1, 0], "current_player": 2}
    assert kernel.game.legal_actions(state) == [625]
    kernel.play_out(state, Random(0))


@pytest.mark.parametrize("spec", ["tictactoe", "mnk(8,8,5)", "connect4", "army5x5a(20)"])
def test_only_legal_actions_are_accepted(spec):
    kernel, dice = Kernel(spec), Random(0)
    state = kernel.game.initial_state()
    while True:
        kernel.start(state)
        tried = [abi.STAY + 1, *range(-2, 700), 2**32, 2**63 - 1]
        accepted = [action for action in tried if kernel.step(0, action, 1) == abi.OK]
        assert accepted == kernel.game.legal_actions(state)
        if not accepted:
            break
        state = kernel.game.apply_action(state, dice.choice(accepted))


@pytest.mark.parametrize("spec", ["mnk", "connect4", "army5x5a_material"])
def test_a_state_of_another_game_is_a_fault(spec):
    kernel = Kernel(spec)
    board = kernel.game.initial_state()["board"]
    for wrong in ([], board[1:], [*board, 0], [-1, *board[1:]], [7, *board[1:]], tuple(board), board * 9):
        assert kernel.start({"board": wrong, "current_player": 1}) == abi.FAULT
    for player in (0, 3):
        assert kernel.start({"board": board, "current_player": player}) == abi.FAULT


@pytest.mark.parametrize("spec", ["tictactoe", "connect4(8,8)", "connect4", "army5x5a"])
def test_random_words_lead_to_no_write_outside_the_state(spec):
    kernel, dice = Kernel(spec), np.random.default_rng(0)
    taken = 0
    for _ in range(3000):
        kernel.rows[0] = dice.integers(-(2**63), 2**63, kernel.engine.width)
        kernel.rows[0, abi.HELD] = 0
        action = int(dice.integers(626 if spec == "army5x5a" else 10))
        taken += kernel.step(0, action, int(dice.integers(2))) == abi.OK
    assert taken > 20
    assert (kernel.memory[:, :MARGIN] == UNTOUCHED).all()
    assert (kernel.memory[:, -MARGIN:] == UNTOUCHED).all()


@pytest.mark.parametrize("spec", ["mnk(5,13,4)", "connect4(9,8)", "masked_tictactoe", "trike", "kuhn"])
def test_without_a_kernel_the_engine_is_left_alone(spec):
    engine = engine_of(load(spec, engine="python"))
    assert not adopt_kernel(engine, find(spec))
    assert engine.step == engine.fallback


def test_a_variant_does_not_inherit_a_kernel():
    @dataclass(frozen=True)
    class Misere(Connect4):
        def score(self, board):
            return -super().score(board)

    assert not adopt_kernel(engine_of(load("connect4", engine="python")), Misere())
