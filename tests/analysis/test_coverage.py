import math

import msgspec
import pytest

from cwm.analysis import ImpossibleInput, TooBig, info_set, info_sets, miss_bound
from cwm.contract.abi import CHANCE
from cwm.contract.rules import Rules
from cwm.loading import load


def game(name):
    return load(name, engine="python")


class Table(Rules):
    """One player on a graph. A node maps to its children, or to {child: probability} where chance moves."""

    name, dialect, players = "table", "string", (0,)

    def __init__(self, graph, looks=None):
        self.graph, self.looks, self.hidden = graph, looks or {}, bool(looks)

    def initial_state(self):
        return "a"

    def is_terminal(self, state):
        return state not in self.graph

    def current_player(self, state):
        return CHANCE if isinstance(self.graph[state], dict) else 0

    def legal_actions(self, state):
        return list(self.graph[state])

    def chance_weights(self, state):
        return list(self.graph[state].values())

    def apply_action(self, state, action):
        return action

    def returns(self, state):
        return {0: 0.0}

    def observation(self, state, player):
        return self.looks.get(state, state)

    def key(self, state):
        return state

    draw = key


def reaches(rules):
    sets = info_sets(rules)
    deciding = [state for state in rules.graph if rules.current_player(state) != CHANCE]
    return {state: sets.reach[info_set(rules, state)] for state in deciding}


@pytest.mark.parametrize(
    ("name", "recall", "games", "row"),
    [
        ("kuhn", False, 80, (12, 12, 2, 2, 132, 66, 48, "0.0028475")),
        ("leduc", False, 8000, (576, 2880, 3, 6, 818_099, 26_934, 18_435, "2.2197")),
        ("leduc", True, 8000, (936, 8640, 3, 7, 2_581_714, 84_995, 55_310, "30.686")),
    ],
)
def test_poker(name, recall, games, row):
    found = info_sets(game(name), perfect_recall=recall).coverage(games)
    assert found.min_reach == pytest.approx(1 / row[1])
    assert (found.info_sets, found.branching, found.depth) == (row[0], *row[2:4])
    assert (found.loose_n, found.tight_n, found.least_n, f"{found.miss_bound:.5g}") == row[4:]
    assert msgspec.json.decode(msgspec.json.encode(found), type=type(found)) == found


def test_tictactoe_fits_a_budget_of_exactly_its_states():
    sets = info_sets(game("tictactoe"), budget=5478)
    assert (sets.states, sets.transitions, len(sets.reach)) == (5478, 16167, 5478 - 958)
    with pytest.raises(TooBig):
        info_sets(game("tictactoe"), budget=5477)


@pytest.mark.parametrize("name", ["connect4", "army5x5a"])
def test_a_big_game_is_refused_before_enumeration(name):
    with pytest.raises(TooBig, match="random games point to"):
        info_sets(game(name))


@pytest.mark.parametrize("recall", [False, True])
def test_a_subset(recall):
    kuhn = game("kuhn")
    sets = info_sets(kuhn, recall)
    after_a_bet = [info_set(kuhn, deal, [1], recall) for deal in kuhn.initial_states()]
    found = sets.coverage(10, only=after_a_bet)
    assert (found.info_sets, found.depth, found.tight_n) == (3, 1, math.ceil(6 * math.log(60)))
    assert found.miss_bound == pytest.approx(3 * (5 / 6) ** 10)
    visits = {after_a_bet[0]: 3, info_set(kuhn, kuhn.initial_state(), (), recall): 1}
    assert sets.missed_share(visits, 10) == pytest.approx(0.75 * (5 / 6) ** 10 + 0.25 * (2 / 3) ** 10)


def test_chance_is_weighted_and_is_not_a_move():
    rules = Table({"a": "bz", "b": {"c": 0.9, "d": 0.1, "e": 0.0}, "c": "xyz", "d": "z", "e": "z"})
    sets = info_sets(rules)
    assert sorted(sets.reach.values()) == pytest.approx([0.05, 0.45, 1])
    found = sets.coverage(1)
    assert (found.branching, found.depth, found.min_deal) == (3, 1, pytest.approx(0.1))


def test_a_set_met_twice_in_a_game_counts_once():
    rules = Table({"a": "bcyz", "b": "cz", "c": "z"}, looks={"c": "b"})
    assert reaches(rules) == pytest.approx({"a": 1, "b": 0.5, "c": 0.5})


def test_states_that_recur():
    assert reaches(Table({"a": "bz", "b": "ac", "c": "cz"})) == pytest.approx(
        {"a": 1, "b": 1 / 2, "c": 1 / 3}
    )


def test_impossible_input():
    kuhn = game("kuhn")
    for call, complaint in [
        (lambda: info_sets(Table({"a": "bz", "b": "b"})), "never end"),
        (lambda: info_sets(Table({"a": {"z": 0.5}})), "add up to 1"),
        (lambda: info_sets(Table({})).coverage(5), "no information set"),
        (lambda: info_sets(kuhn).coverage(5, only=["x"]), "no information set 'x'"),
        (lambda: info_sets(kuhn).coverage(-1), "games"),
        (lambda: info_set(kuhn, kuhn.initial_state(), [1, 1]), "no player is to move"),
        (lambda: miss_bound([1.5], 3), "from 0 to 1"),
    ]:
        with pytest.raises(ImpossibleInput, match=complaint):
            call()


def test_the_horizon_counts_players_moves_in_the_longest_game():
    assert info_sets(Table({"a": "zb", "b": {"c": 0.5, "z": 0.5}, "c": "z"})).horizon == 2
    assert info_sets(Table({"a": "bz", "b": "az"})).horizon is None
