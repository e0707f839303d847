import math
from collections import Counter
from functools import cache
from random import Random

import numpy as np
import pytest

import cwm
from cwm.contract.cursor import Cursor
from cwm.contract.engine import engine_of
from cwm.contract.streams import stream
from cwm.contract.trail import Route
from cwm.planners import ISMCTS, MCTS, arena, uct
from support import MODULES

PLANNERS = [MCTS, ISMCTS]


def after(rules, actions, state=None):
    state = state or rules.initial_state()
    for action in actions:
        state = rules.apply_action(state, action)
    return state


@pytest.mark.parametrize("planner", PLANNERS)
def test_it_never_gives_up_value_in_solved_tictactoe(planner):
    rules, dice = cwm.load("tictactoe"), Random(0)

    @cache
    def value(board, player):
        state = {"board": list(board), "current_player": player}
        if rules.is_terminal(state):
            return rules.returns(state)[1]
        children = [rules.apply_action(state, action) for action in rules.legal_actions(state)]
        return (max if player == 1 else min)(value(tuple(c["board"]), 3 - player) for c in children)

    for seed in range(60):
        state = after(rules, dice.sample(range(9), dice.randrange(5)))
        chosen = rules.apply_action(state, planner(simulations=20_000).choose(rules, state, seed))
        assert value(tuple(chosen["board"]), chosen["current_player"]) == value(
            tuple(state["board"]), state["current_player"]
        )


@pytest.mark.parametrize("planner", PLANNERS)
@pytest.mark.parametrize(
    ("moves", "best"), [([0, 1, 0, 1, 0, 1], {0}), ([0, 1, 0, 1, 0], {0}), ([2, 2, 3, 3], {1, 4})]
)
def test_it_wins_blocks_and_forks_in_connect4(planner, moves, best):
    rules = cwm.load("connect4")
    assert {planner(5000).choose(rules, after(rules, moves), seed) for seed in range(5)} <= best


@pytest.mark.parametrize("planner", PLANNERS)
def test_it_calls_with_the_king_and_folds_the_jack(planner):
    rules = cwm.load("kuhn")
    for deal in rules.initial_states():
        if deal["board"][1] != 1:
            assert planner(200).choose(rules, after(rules, [1], deal)) == (deal["board"][1] == 2)


@pytest.mark.parametrize("planner", PLANNERS)
def test_it_cannot_see_the_hidden_cards(planner):
    rules = cwm.load("leduc")
    deals = [deal for deal in rules.initial_states() if deal["board"][0] == 2]
    for seed in range(5):
        assert len({planner(50).choose(rules, deal, seed) for deal in deals}) == 1


def test_it_weighs_chance():
    """With 5 banked of 6 in Pig, one more point wins, so stopping with it is the only good move."""
    rules = cwm.load("openspiel:pig(winscore=6)")
    state = after(rules, [0, 4])  # roll a five
    assert rules.current_player(state) == 0
    winning = after(rules, [0, 3], state)
    assert {MCTS(300).choose(rules, winning, seed) for seed in range(3)} == {1}


def splitmix(word):
    word = (word + 0x9E3779B97F4A7C15) % 2**64
    word = (word ^ word >> 30) * 0xBF58476D1CE4E5B9 % 2**64
    word = (word ^ word >> 27) * 0x94D049BB133111EB % 2**64
    return word ^ word >> 31


def textbook_visits(rules, root, simulations, dice):
    """UCT written the obvious way, drawing its random words as the planner does."""

    def node(state, key):
        actions = [] if rules.is_terminal(state) else rules.legal_actions(state)
        return {"key": key, "state": state, "actions": actions, "children": [], "visits": 0, "mean": 0.0}

    tree = node(root, dice)
    for _ in range(simulations):
        line, fresh = [tree], False
        while line[-1]["actions"] and not fresh:
            here = line[-1]
            dice = splitmix((here["key"] + here["visits"] * 0x2545F4914F6CDD1D) % 2**64)
            actions, tried = here["actions"], len(here["children"])
            if fresh := tried < len(actions):
                other = tried + ((dice >> 32) * (len(actions) - tried) >> 32)
                actions[tried], actions[other] = actions[other], actions[tried]
                here["children"].append(
                    node(
                        rules.apply_action(here["state"], actions[tried]),
                        splitmix(splitmix(here["key"]) ^ actions[tried]),
                    )
                )
                line.append(here["children"][-1])
            else:
                weight = 1.41 * math.sqrt(math.log(here["visits"]))
                line.append(
                    max(here["children"], key=lambda c: c["mean"] + weight * math.sqrt(1 / c["visits"]))
                )
        state = line[-1]["state"]
        if fresh:
            rolls = ~line[-1]["key"] % 2**64
            while not rules.is_terminal(state):
                actions, rolls = rules.legal_actions(state), splitmix(rolls)
                state = rules.apply_action(state, actions[(rolls >> 32) * len(actions) >> 32])
        tree["visits"] += 1
        for parent, child in zip(line, line[1:], strict=False):  # noqa: RUF007
            child["visits"] += 1
            payoff = rules.returns(state)[parent["state"]["current_player"]]
            child["mean"] += (payoff - child["mean"]) * (1 / child["visits"])
    return [
        (action, child["visits"]) for action, child in zip(tree["actions"], tree["children"], strict=False)
    ]


@pytest.mark.parametrize("game", ["tictactoe", "mnk(4,4,3)", "trike"])
def test_the_search_is_textbook_uct(game):
    rules, votes = cwm.load(game), np.zeros(601, np.int64)
    engine, states = engine_of(rules), engine_of(rules).rows(302)
    engine.put(rules.initial_state(), states[0])
    rules.trail.follow(Route())
    addresses = (
        states.ctypes.data,
        states.strides[0],
        engine.answer.ctypes.data,
        rules.trail.address,
    )
    assert uct.search(engine.step, engine.context, *addresses, 2, 0.0, 1.0, 1.41, 0, 300, 7, votes, 0) == 0
    found = votes[1 : 1 + 2 * votes[0]].reshape(-1, 2).tolist()
    assert list(map(tuple, found)) == textbook_visits(rules, rules.initial_state(), 300, 7)


@pytest.mark.parametrize("planner", PLANNERS)
@pytest.mark.parametrize(
    ("game", "module"),
    [("connect4", "connect4__loops.py"), ("leduc", "leduc__indices.py"), ("trike", "trike__rays.py")],
)
def test_equal_rules_give_equal_games_on_every_engine(planner, game, module):
    def game_of(rules):
        return arena.play(planner(15), Cursor(rules, rules.initial_state()), stream("test")).route

    sources = [cwm.load(game), cwm.load(MODULES / module, "native"), cwm.load(MODULES / module, "python")]
    assert len({game_of(rules) for rules in sources}) == 1


def test_seeds_give_different_games():
    rules = cwm.load("connect4")
    assert len(Counter(MCTS(10).choose(rules, rules.initial_state(), seed) for seed in range(40))) > 3


def test_wrong_calls_are_refused():
    rules = cwm.load("tictactoe")
    with pytest.raises(cwm.CwmError, match="game is over"):
        MCTS().choose(rules, after(rules, [0, 3, 1, 4, 2]))
    with pytest.raises(cwm.CwmError, match="simulations"):
        MCTS(simulations=0)
    with pytest.raises(cwm.CwmError, match=r"cwm\.load"):
        MCTS().choose(object(), {})


@pytest.mark.parametrize("planner", PLANNERS)
@pytest.mark.parametrize(
    "module", ["strings/pig.py", "strings/kuhn_poker.py", "trike__rays.py", "army5x5a__enum_dataclass.py"]
)
def test_calling_a_module_directly_changes_no_move(planner, module, monkeypatch):
    rules = cwm.load(MODULES / module, "python", rewards="total")
    direct = arena.play(planner(15), Cursor(rules, rules.initial_state()), 1)
    assert engine_of(rules).interpreted == 0
    monkeypatch.setattr(rules, "bare", lambda: None)
    assert arena.play(planner(15), Cursor(rules, rules.initial_state()), 1) == direct
    assert engine_of(rules).interpreted > 0


def test_a_change_to_an_argument_deep_in_a_search_is_named_and_undone(tmp_path):
    text = (MODULES / "strings/nim.py").read_text()
    wrong = "(dict if state['piles'] == [1, 3, 5, 6] else copy.deepcopy)(state)"
    (tmp_path / "rules.py").write_text(text.replace("copy.deepcopy(state)", wrong))
    rules = cwm.load(tmp_path / "rules.py", "python")
    state = rules.apply_action(rules.initial_state(), "pile:4, take:1;")
    with pytest.raises(cwm.CwmError, match="apply_action changes its argument"):
        MCTS(50).choose(rules, state)
    assert state["piles"] == [1, 3, 5, 6]
