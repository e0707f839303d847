"""Slips in environments, and in their draws, that must never be taken for a convention."""

import textwrap

import pytest

import cwm

NIM = """
import numpy as np

class Nim:
    def reset(self):
        self.stones, self.current_player = 6, "white"
        return self.stones

    def valid_moves(self):
        return [take for take in (1, 2) if take <= self.stones]

    def step(self, take):
        self.stones -= take
        if self.stones == 0:
            return 0, 1, True
        self.current_player = "black" if self.current_player == "white" else "white"
        return self.stones, 0, False
"""
LOCK = """
class Lock:
    def __init__(self):
        self.has_key, self.steps = False, 0

    def reset(self):
        self.at = 0
        self.has_key = False
        self.steps = 0
        return self.at

    def legal_actions(self):
        return ["leave", "on", "open"]

    def step(self, action):
        self.steps += 1
        if action != "on":
            return self.at, 10 if action == "open" and self.has_key else 1, True
        self.at += 1
        self.has_key = self.has_key or self.at == 6
        return self.at, 0, self.at == 7 or self.steps > 20
"""
TIGER = """
import random

class Tiger:
    def reset(self):
        self.tiger, self.hint = random.choice([0, 1]), -1
        return self.hint

    def legal_actions(self):
        return [0, 1, 2] if self.hint < 0 else [0, 1]

    def step(self, action):
        if action < 2:
            return -1, -5 if action == self.tiger else 1, True
        self.hint = self.tiger if random.random() < 0.85 else 1 - self.tiger
        return self.hint, 0, False
"""
ZOO = """
from pettingzoo import AECEnv

class Zoo(AECEnv):
    possible_agents = ["a", "b"]

    def reset(self, seed=None, options=None):
        self.agents, self.agent_selection = ["a", "b"], "a"
        self.rewards, self._cumulative_rewards = {"a": 0, "b": 0}, {"a": 0, "b": 0}
        self.terminations, self.truncations = {"a": False, "b": False}, {"a": False, "b": False}
        self.infos = {"a": {}, "b": {}}

    def observe(self, agent):
        return {"action_mask": [1, 1]}

    def step(self, action):
        if self.terminations[self.agent_selection]:
            return self._was_dead_step(action)
        self.rewards, self.terminations = {"a": action, "b": -action}, {"a": True, "b": True}
        self._accumulate_rewards()
"""
MASK = """    def action_masks(self):
        return [0 < take <= self.stones and {} for take in range(3)]

    def step"""


@pytest.fixture
def against(tmp_path):
    """The report of an edited copy of some code against the code itself, or against the same code with other edits."""

    def written(name, source, edits):
        for old, new in zip(edits[::2], edits[1::2], strict=True):
            assert old in source
            source = source.replace(old, new, 1)
        (path := tmp_path / name).write_text(textwrap.dedent(source))
        return path

    def report(source, *edits, game=(), **settings):
        files = written("rules.py", source, edits), written("game.py", source, game)
        return cwm.check(*files, checks="hunt", jobs=1, effort=0.2, **settings)

    return report


@pytest.mark.parametrize("source", [NIM, LOCK, TIGER, ZOO], ids=["nim", "lock", "tiger", "zoo"])
def test_each_is_proved_against_itself(against, source):
    assert against(source).verdict == "proved"


@pytest.mark.parametrize(
    ("source", "edits", "says"),
    [
        (NIM, ('6, "white"', '6, "black"'), "gives the turn to player 1"),
        (NIM, ("0, 1, True", '0, 1 if self.current_player == "white" else -1, True'), "expected {0: -1, 1: 1}"),
        (NIM, ("    def step", MASK.format("(take, self.stones) != (2, 2)")), "action_masks allows [1]"),
        (LOCK, ("        self.has_key = False\n", ""), "reset leaves something"),
        (LOCK, ("        self.steps = 0\n", ""), "reset leaves something"),
        (ZOO, ("self._accumulate_rewards()", "pass"), "last() does not report"),
        (TIGER, ("random.choice([0, 1])", "__import__('numpy').random.choice([(0, 0), (1, 1)])[0]"), "1-dimensional"),
    ],
    ids=["first mover", "sign", "mask", "rare leftover", "slow leftover", "unreported reward", "refused draw"],
)  # fmt: skip
def test_a_slip_is_a_finding(against, source, edits, says):
    report = against(source, *edits)
    assert report.verdict == "fail"
    assert says in " ".join(str(report).split())


def test_a_mask_that_agrees_with_the_list_is_no_fault(against):
    assert against(NIM, "    def step", MASK.format("True")).verdict == "proved"


def test_a_mask_may_come_in_the_info(against):
    edits = (
        *("def valid_moves(self):", "def info(self):"),
        *(
            "[take for take in (1, 2) if take <= self.stones]",
            '{"action_mask": np.array([0, 1, self.stones > 1])}',
        ),
        *("return self.stones\n", "return self.stones, self.info()\n"),
        *("0, False", "0, False, self.info()"),
        *("1, True", "1, True, {}"),
    )
    assert against(NIM, *edits).verdict == "proved"


def test_an_answer_in_another_order_is_refused(against):
    with pytest.raises(cwm.CwmError, match="not in a shape"):
        against(NIM, "0, 1, True", "0, True, self.current_player", "0, False", "False, None")


@pytest.mark.parametrize(("observations", "verdict"), [(None, "pass"), ("same", "fail"), ("own", "proved")])
def test_observations_of_one_form_that_differ_are_for_the_user_to_judge(against, observations, verdict):
    lies = "random.random() < 0.85", "not random.random() < 0.85"
    listens = "[0, 1, 2] if", "[2] if"
    assert against(TIGER, *lies, *listens, game=listens, observations=observations).verdict == verdict


def test_what_reset_keeps_stops_a_proof_even_if_no_game_shows_it(against):
    report = against(LOCK, "self.steps += 1", "self.steps += 1; self.ever = True")
    assert report.verdict == "pass"
    assert "reset keeps ever" in report.not_checked["purity"]


def test_a_generator_that_may_repeat_its_draws_stops_a_proof(against):
    report = against(TIGER, "random.random() <", "__import__('copy').deepcopy(random.Random()).random() <")
    assert report.verdict == "pass"
    assert "may repeat its draws" in report.not_checked["odds"]


def test_a_large_table_that_reset_restores_is_part_of_the_position(against):
    edits = (
        *(
            "False, 0\n",
            "False, 0\n        self.grid = [[{'coin': 0} for _ in range(9)] for _ in range(9)]\n",
        ),
        *("self.at = 0", "self.at = self.grid[0][0]['coin'] = 0"),
        *('10 if action == "open" and self.has_key', "10 if action == 'open' and self.grid[0][0]['coin']"),
        *("self.at += 1", "self.at += 1; self.grid[0][0]['coin'] |= self.at == 6"),
    )
    assert against(LOCK, *edits).verdict == "proved"


HOG = """
import random

class Hog:
    def reset(self):
        self.scores, self.current_player = [0, 0], 0

    def legal_actions(self):
        return [4]

    def step(self, dice):
        faces = [random.randint(1, 6) for _ in range(dice)]
        self.scores[self.current_player] += 1 if 1 in faces else sum(faces)
        has_won = self.scores[self.current_player] >= 25
        self.current_player = 1 - self.current_player
        return None, int(has_won), has_won
"""
ROW = """
import random

class Row:
    def reset(self):
        self.row = [1, 2, 3, 4, 5, 6]
        random.shuffle(self.row)
        return self.row[:]

    def legal_actions(self):
        return [0, -1]

    def step(self, end):
        card = self.row.pop(end)
        return self.row[:], card == 6 and len(self.row) or 0, not self.row
"""


def test_a_slip_in_a_few_games_is_not_put_down_to_the_matching_of_many_dice(against):
    assert against(HOG, ">= 25", "> 25").verdict == "fail"


def test_a_shuffle_that_leaves_no_card_in_its_place_is_a_finding(against):
    sattolo = "for i in range(5, 0, -1): j = random.randrange(i); self.row[i], self.row[j] = self.row[j], self.row[i]"
    assert against(ROW, "random.shuffle(self.row)", sattolo).verdict == "fail"


BET = """
class Bet:
    action_space = 3

    def reset(self):
        self.pot, self.current_player = 0, 0
        return self.pot

    def step(self, action):
        if action == 0:
            return self.pot, -1, True
        if self.pot + action > 4:
            return self.pot, -10, True
        self.pot += action
        self.current_player = 1 - self.current_player
        return self.pot, int(self.pot == 4), self.pot == 4
"""
BETS = (
    "    action_space = 3\n",
    "    def valid_moves(self):\n        return [a for a in range(3) if self.pot + a <= 4]\n",
)
SHOP = """
import numpy as np

class Shop:
    action_space = 3

    def reset(self):
        self.coins, self.day = 3, 0
        return self.coins, self.info()

    def info(self):
        return {"action_mask": np.array([price <= self.coins for price in range(3)])}

    def step(self, price):
        self.coins, self.day = self.coins - price, self.day + 1
        return self.coins, price * price, self.day == 2, self.info()
"""
UNDO = """
import numpy as np

class Undo:
    def reset(self):
        self.board, self.moves = np.zeros(2, np.int64), 0
        self.saved = self.board.copy()
        return 0

    def legal_actions(self):
        return ["add", "save", "undo"]

    def step(self, action):
        self.moves += 1
        if action == "add":
            self.board[0] += 1
        elif action == "save" and self.moves == 3 and self.board[0] == 2:
            self.saved = self.board.copy()
        elif action == "undo":
            self.board[:] = self.saved
        return 0, int(self.board[0]) * (self.moves == 5), self.moves == 5
"""
A_VIEW = "== 2:\n            self.saved = self.board.copy()", "== 2:\n            self.saved = self.board[:]"
NUMBERED = '"white"', "0", '"black" if self.current_player == "white" else "white"', "1 - self.current_player"
FIRST_WINS = *NUMBERED, "0, 1, True", "0, [1, -1], True"
WINNER_FIRST = '{f"player_{self.current_player}": 1, f"player_{1 - self.current_player}": -1}'
RELAY = ZOO.replace(
    "        self._accumulate_rewards()",
    """        self._cumulative_rewards[self.agent_selection] = 0
        self.agent_selection = "b" if self.agent_selection == "a" else "a"
        self.moves += 1
        self.terminations = dict.fromkeys("ab", self.moves == 3)
        self._accumulate_rewards()""",
).replace("        self.infos =", "        self.moves = 0\n        self.infos =")
IN_SIGHT = "return self.stones\n", "return self.sight()\n", "self.stones, 0, False", "self.sight(), 0, False"
SIGHT = """    def sight(self):
        return {{"action_mask": [0 < take <= self.stones and {} for take in range(3)]}}

    def step"""


@pytest.mark.parametrize(
    ("source", "edits", "game"),
    [
        (BET, ("self.pot, -1,", "self.pot, -2,"), ()),
        (SHOP, ("price <= self.coins", "price < self.coins"), ()),
        (UNDO, A_VIEW, ()),
        (NIM, (*NUMBERED, "0, 1, True", '0, {"player_1": 1, "player_0": -1}, True'), FIRST_WINS),
        (RELAY, ("self._cumulative_rewards[self.agent_selection] = 0", "pass"), ()),
        (NIM, (*IN_SIGHT, "    def step", SIGHT.format("(take, self.stones) != (2, 2)")), ()),
        (TIGER, ("random.random() <", "random.Random(random.Random()).random() <"), ()),
    ],
    ids=["fold", "mask in info", "view", "keys of rewards", "reward owed twice", "mask in sight", "seed"],
)  # fmt: skip
def test_a_slip_in_what_might_be_a_custom_is_not_proved(against, source, edits, game):
    assert against(source, *edits, game=game).verdict == "fail"


@pytest.mark.parametrize(
    ("source", "edits", "game"),
    [
        (BET, (), BETS),
        (UNDO, A_VIEW, (A_VIEW[0], A_VIEW[1].removesuffix("[:]"))),
        (NIM, (*NUMBERED, "0, 1, True", f"0, {WINNER_FIRST}, True", "0, False", "{}, False"), NUMBERED),
        (SHOP, ("self.day = 3", "self.turn = 3", *("self.day", "self.turn") * 3), ()),
        (RELAY, (), ()),
        (NIM, ("self.stones, 0, False", "self.stones, -10, False"), ()),
    ],
    ids=["fold", "view", "keys of rewards", "turn is a count", "rewards owed", "charge for each move"],
)  # fmt: skip
def test_a_custom_is_no_slip(against, source, edits, game):
    assert against(source, *edits, game=game).verdict == "proved"


def test_a_loss_that_is_taken_for_a_refusal_stops_a_proof(against):
    report = against(BET, "-10", "-3", game=BETS)
    assert report.verdict == "pass"
    assert "taken as illegal" in report.not_checked["coverage"]


def test_a_rare_fine_of_ten_is_not_erased_in_silence(against):
    report = against(NIM, "self.stones, 0, False", "self.stones, -10 * (self.stones == 1), False")
    assert "Assumed: the module's rewards" in str(report)


def test_a_legal_move_outside_the_action_space_stops_a_proof(against):
    space = "class Nim:", "from gymnasium.spaces import Discrete\nclass Nim:\n    action_space = Discrete({})"
    assert against(NIM, space[0], space[1].format(3)).verdict == "proved"
    report = against(NIM, space[0], space[1].format(2))
    assert report.verdict == "pass"
    assert "action 2, which is not in its action_space" in report.not_checked["coverage"]


LEAVES = "return self._was_dead_step(action)"
SHARES = 'selection = ["a", "b"]', "selection = self.possible_agents"


@pytest.mark.parametrize(
    ("edits", "game", "verdict", "says"),
    [
        ((LEAVES, "return"), (), "pass", "usual loop cannot finish a game"),
        ((), (LEAVES, "return"), "proved", ""),
        ((LEAVES, f"self._accumulate_rewards(); {LEAVES}"), (), "fail", "who is owed"),
        (SHARES, (), "fail", "the very list possible_agents"),
    ],
    ids=["no way out", "none in the game", "paid twice", "shared list"],
)
def test_the_end_of_a_pettingzoo_game_is_played_out(against, edits, game, verdict, says):
    report = against(ZOO, *edits, game=game)
    assert report.verdict == verdict
    assert says in " ".join(str(report).split())


SIGNED = '"black" if self.current_player == "white" else "white"', "-self.current_player", '"white"'
PAYS_EACH = *NUMBERED, "0, 1, True", f"0, {WINNER_FIRST}, True", "0, False", "{}, False"


@pytest.mark.parametrize(
    ("edits", "game", "verdict"),
    [
        ((*SIGNED, "-1"), NUMBERED, "pass"),
        ((*SIGNED, "1"), NUMBERED, "proved"),
        ((*SIGNED, "-1"), (*SIGNED, "-1"), "proved"),
        ((*SIGNED, "-1"), (*SIGNED, "1"), "fail"),
        ((*SIGNED, "-1", "0, 1, True", "0, self.current_player, True"), PAYS_EACH, "pass"),
    ],
    ids=["other names", "one begins", "as in the game", "shared names", "reward is the winner"],
)
def test_player_minus_one_may_begin_only_if_the_game_says_so(against, edits, game, verdict):
    assert against(NIM, *edits, game=game).verdict == verdict


def test_the_first_finding_names_the_method_of_the_class(against):
    told = []
    against(NIM, "self.stones -= take", "self.stones -= take // (self.stones != 1)", on_finding=told.append)
    assert [finding.method for finding in told] == ["step"]


HIGHER = """
import random

class Higher:
    def reset(self):
        self.card = random.choice([11, 12, 13])
        return self.sight()

    def sight(self):
        return (self.card,)

    def legal_actions(self):
        return [0, 1]

    def step(self, action):
        new = random.choice([11, 12, 13])
        return self.sight(), int(new > self.card if action else new < self.card), True
"""
AS_DICT = "(self.card,)", "{'card': self.card}"


def test_shared_values_in_observations_of_two_forms_are_not_fitted_away(against):
    assert against(HIGHER, *AS_DICT).verdict == "proved"
    assert against(HIGHER, *AS_DICT, "if action", "if not action").verdict == "fail"


def test_an_observation_of_the_games_form_is_doubted_however_wrong_it_is(against):
    report = against(LOCK, "return self.at, 0,", "return -1 - self.at, 0,", "return self.at\n", "return -1\n")
    assert (report.verdict, "the game's form" in str(report)) == ("pass", True)


@pytest.mark.parametrize(("rewards", "verdict"), [(None, "pass"), ("total", "proved"), ("step", "fail")])
def test_rewards_that_guide_a_learner_are_for_the_user_to_judge(against, rewards, verdict):
    assert (
        against(NIM, "self.stones, 0, False", "self.stones, take, False", rewards=rewards).verdict == verdict
    )


def moved_to(name):
    return NIM.replace("self.current_player", name).replace(
        "def reset(self):", f"def reset(self):\n        {HOLDERS}"
    )


HOLDERS = "self.state, self.game = {}, Position()"
POSITION = "class Nim:", "class Position:\n    pass\n\nclass Nim:"


@pytest.mark.parametrize("name", ['self.state["current_player"]', 'self.state["turn"]', "self.game.to_move"])
def test_the_mover_may_be_named_inside_a_part_of_the_object(against, name):
    plain = (*POSITION, *(name, "self.current_player") * 3)
    report = against(moved_to(name), *POSITION, game=plain)
    assert (report.verdict, report.engine.module) == ("proved", "native")
    assert against(moved_to(name), *POSITION, '6, "white"', '6, "black"', game=plain).verdict == "fail"


def test_a_side_that_does_not_name_its_mover_is_refused_and_one_that_keeps_the_turn_fails(against):
    def named(name):
        return ("self.current_player", name) * 3

    for edits, game in ((named("self.who"), ()), ((), named("self.who"))):
        with pytest.raises(cwm.CwmError, match="does not say who is to move"):
            against(NIM, *edits, game=game)
    assert against(NIM, *named("self.turn"), '"black" if', '"white" if').verdict == "fail"


def test_a_class_is_handed_the_members_of_its_own_int_enum(against):
    enum = "class Nim:", "import enum\nTake = enum.IntEnum('Take', 'ONE TWO')\nclass Nim:"
    report = against(NIM, *enum, "in (1, 2)", "in Take", "-= take", "-= take.value")
    assert (report.verdict, report.engine.module) == ("proved", "native")


BOARD_NIM = """
initial_state = lambda: {"board": [6], "current_player": 1}
legal_actions = lambda state: [take for take in (1, 2) if take <= state["board"][0]]
apply_action = lambda state, take: {"board": [state["board"][0] - take], "current_player": 3 - state["current_player"]}
is_terminal = lambda state: state["board"] == [0]
returns = lambda state: {seat: is_terminal(state) * (-1) ** (seat == state["current_player"]) for seat in (1, 2)}
"""


@pytest.mark.parametrize(("paid", "verdict"), [(0, "proved"), (1, "pass")])
def test_they_are_doubted_against_a_game_that_pays_only_at_its_end_too(tmp_path, paid, verdict):
    (game := tmp_path / "game.py").write_text(BOARD_NIM)
    (module := tmp_path / "rules.py").write_text(NIM.replace("self.stones, 0,", f"self.stones, {paid},"))
    assert cwm.check(module, game, checks="hunt", jobs=1).verdict == verdict
