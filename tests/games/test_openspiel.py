"""The OpenSpiel adapter, and our games beside OpenSpiel's."""

from collections import Counter
from random import Random

import pyspiel
import pytest

from cwm.contract.abi import CHANCE
from cwm.contract.errors import CwmError, Fault
from cwm.contract.rules import code
from cwm.games import find
from cwm.games.openspiel import OpenSpielRules


def after(rules, actions):
    state = rules.initial_state()
    for action in actions:
        state = rules.apply_action(state, action)
    return state


def random_states(rules, seed):
    dice, state = Random(seed), rules.initial_state()
    yield state
    while not rules.is_terminal(state):
        state = rules.apply_action(state, rules.random_action(state, dice))
        yield state


def assert_agree(game, ours, theirs):
    assert game.is_terminal(ours) == theirs.is_terminal()
    assert game.legal_actions(ours) == theirs.legal_actions()
    assert list(game.returns(ours).values()) == theirs.returns()
    assert theirs.is_terminal() or ours["current_player"] == theirs.current_player() + 1


@pytest.mark.parametrize(
    ("spec", "peer"),
    [
        ("tictactoe", "tic_tac_toe"),
        ("connect4", "connect_four"),
        ("connect4(4,5)", "connect_four(rows=4,columns=5)"),
        ("mnk", "mnk(m=6,n=6,k=4)"),
        ("mnk(m=3,n=5,k=3)", "mnk(m=5,n=3,k=3)"),
    ],
)
def test_the_line_games_agree_with_openspiel(spec, peer):
    game, peer, dice = find(spec), pyspiel.load_game(peer), Random(0)
    for _ in range(200):
        ours, theirs = game.initial_state(), peer.new_initial_state()
        while not theirs.is_terminal():
            action = dice.choice(theirs.legal_actions())
            ours, theirs = game.apply_action(ours, action), theirs.child(action)
            assert_agree(game, ours, theirs)


@pytest.mark.parametrize(
    ("spec", "peer", "ends"), [("kuhn", "kuhn_poker", 30), ("leduc", "leduc_poker", 5880)]
)
def test_the_whole_poker_trees_agree_with_openspiel(spec, peer, ends):
    game, peer = find(spec), pyspiel.load_game(peer)

    def count_ends(ours, theirs):
        while theirs.is_chance_node():
            theirs = theirs.child(ours["board"][min(len(theirs.history()), 2)])
        assert_agree(game, ours, theirs)
        children = [
            (game.apply_action(ours, action), theirs.child(action)) for action in theirs.legal_actions()
        ]
        return sum(count_ends(*child) for child in children) if children else 1

    assert sum(count_ends(deal, peer.new_initial_state()) for deal in game.initial_states()) == ends


@pytest.mark.parametrize("spelling", ["numbers", "strings"])
@pytest.mark.parametrize(
    "spec", ["pig(winscore=10, players=3)", "catch", "mancala", "leduc_poker", "2048", "python_tic_tac_toe"]
)
def test_the_adapter_follows_openspiel(spec, spelling):
    rules, dice = OpenSpielRules(spec, spelling), Random(0)
    state, plain = rules.initial_state(), rules.game.new_initial_state()
    while not plain.is_terminal():
        actions, strings = rules.legal_actions(state), rules.action_strings(state)
        numbers = {strings[n] if spelling == "strings" else n: n for n in plain.legal_actions()}
        assert actions == sorted(numbers, key=code)
        assert not rules.is_terminal(state)
        assert rules.current_player(state) == plain.current_player()
        if plain.is_chance_node():
            weights = dict(plain.chance_outcomes())
            assert rules.chance_weights(state) == [weights[numbers[action]] for action in actions]
        action, previous = rules.random_action(state, dice), state
        state = rules.apply_action(state, action)
        assert previous.history() == plain.history()
        plain.apply_action(numbers[action])
        assert rules.returns(state) == dict(enumerate(plain.returns()))
    assert rules.is_terminal(state)
    assert rules.legal_actions(state) == []
    assert rules.draw(state) == str(plain).rstrip()


def test_chance_can_move_in_mid_game():
    rules = OpenSpielRules("pig(diceoutcomes=4)", "strings")
    state = after(rules, ["roll"])
    assert rules.current_player(state) == CHANCE
    assert rules.chance_weights(state) == [0.25] * 4


@pytest.mark.parametrize("action", [4, 9, -1, 2**70, "x(0,0)"])
def test_an_illegal_action_is_a_fault(action):
    rules = OpenSpielRules("tic_tac_toe")
    with pytest.raises(Fault, match="not legal"):
        after(rules, [4, action])


def test_an_error_of_openspiel_is_a_fault():
    rules = OpenSpielRules("kuhn_poker")
    with pytest.raises(Fault, match="observation raises in OpenSpiel"):
        rules.observation(after(rules, [0, 1]), 5)


def test_a_game_that_cannot_be_cloned_is_still_played():
    rules = OpenSpielRules("morpion_solitaire")
    for seed in range(10):
        *states, end = random_states(rules, seed)
        assert rules.returns(end) == {0: len(states)}


@pytest.mark.parametrize(
    ("spec", "reason"),
    [
        ("goofspiel", "goofspiel is a game of simultaneous moves"),
        ("mfg_garnet", "mfg_garnet is a mean-field game"),
        ("negotiation", "no game can be replayed"),
        ("tarok", "no game can be replayed"),
        ("crossword", "action structs only"),
        ("conect_four", "Did you mean connect_four"),
        ("pig(score=3)", "Unknown parameter 'score'.*winscore"),
        ("pig(winscore=many)", "Wrong type"),
        ("pig(winscore=3", "Missing closing bracket"),
        ("pig(players=0)", "has 0 players"),
        ("pig(players=40)", "has 40 players"),
        ("misere", "Missing parameter game"),
    ],
)
def test_a_refusal_gives_the_reason_and_prints_nothing(spec, reason, capfd):
    with pytest.raises(CwmError, match=reason):
        OpenSpielRules(spec)
    assert capfd.readouterr().err == ""


def test_the_remedy_for_simultaneous_moves_works():
    with pytest.raises(CwmError) as refusal:
        OpenSpielRules("matrix_rps")
    rules = OpenSpielRules(str(refusal.value).partition("openspiel:")[2])
    assert rules.returns(after(rules, [0, 1])) == {0: -1, 1: 1}


def test_actions_that_share_a_string_are_refused(monkeypatch):
    spell = "open_spiel.python.games.tic_tac_toe.TicTacToeState._action_to_string"
    monkeypatch.setattr(spell, lambda _state, _player, action: f"row {action // 3}")
    assert len(OpenSpielRules("python_tic_tac_toe").players) == 2
    with pytest.raises(CwmError, match="actions 0 and 1 both as 'row 0'"):
        OpenSpielRules("python_tic_tac_toe", "strings")


@pytest.mark.parametrize(
    ("spec", "hidden", "reason"),
    [
        ("connect_four", False, None),
        ("kuhn_poker", True, None),
        ("liars_dice", True, "not implemented"),
        ("hearts", True, "illegal action"),
        ("bridge", True, "too slow"),
    ],
)
def test_inference_is_offered_only_where_it_works(spec, hidden, reason):
    rules = OpenSpielRules(spec)
    assert rules.hidden == hidden
    assert reason in rules.why_unplannable() if reason else rules.why_unplannable() is None


@pytest.mark.parametrize("spelling", ["numbers", "strings"])
def test_resampling_is_seeded_and_covers_what_the_player_cannot_see(spelling):
    rules = OpenSpielRules("leduc_poker", spelling)
    state = list(random_states(rules, 1))[3]
    histories = list(rules.resample(state, range(-100, 100)))
    assert histories == list(rules.resample(state, range(-100, 100)))
    counts = Counter(map(tuple, histories))
    assert len(counts) == 5
    assert min(counts.values()) > 20
    assert {rules.observation(after(rules, history), 1) for history in counts} == {
        rules.observation(state, 1)
    }


def test_an_observation_is_the_information_state_where_there_is_one():
    kuhn, chess = OpenSpielRules("kuhn_poker"), OpenSpielRules("dark_chess")
    assert kuhn.observation(after(kuhn, [2, 0, 0, 1]), 0) == "2pb"
    assert chess.observation(chess.initial_state(), 1) == chess.initial_state().observation_string(1)


@pytest.mark.parametrize(
    ("spec", "states"),
    [("tic_tac_toe", 5478), ("mnk(m=2,n=2,k=2)", 29), ("nim(pile_sizes=1;2)", 8), ("kuhn_poker", 58)],
)
def test_equal_keys_have_equal_futures(spec, states):
    rules, futures = OpenSpielRules(spec), {}
    waiting = [rules.initial_state()]
    while waiting:
        state = waiting.pop()
        children = {action: rules.apply_action(state, action) for action in rules.legal_actions(state)}
        future = rules.returns(state), {action: rules.key(child) for action, child in children.items()}
        if rules.key(state) not in futures:
            waiting += children.values()
        assert futures.setdefault(rules.key(state), future) == future
    assert len(futures) == states


def test_a_warning_of_known_issues_becomes_a_note(capfd):
    (note,) = OpenSpielRules("misere(game=quoridor())").notes
    assert "'quoridor' has known issues" in note
    assert (OpenSpielRules("nim").notes, capfd.readouterr().err) == (set(), "")


@pytest.mark.parametrize(
    ("spec", "bounds"),
    [
        ("kuhn_poker", (-2, 2)),
        ("leduc_poker(players=4)", (-13, 39)),
        ("deep_sea(unscaled_move_cost=5.0)", None),
        ("2048", None),
    ],
)
def test_payoff_bounds_are_those_declared_unless_they_are_wrong(spec, bounds):
    assert OpenSpielRules(spec).payoff_bounds == bounds
