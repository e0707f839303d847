"""Synthesis from recorded games."""

import json
from functools import partial
from pathlib import Path

import pytest
from synthesis.scripted import GAME, RIGHT, WORSE, Scripted, program, reply

from cwm import api, games
from cwm.synthesis.ledger import Ledger
from cwm.synthesis.records import RecordedReferee
from cwm.synthesis.refinement import Recipe, Refinement

ORDERS = [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]]


def record(path, orders=ORDERS):
    game, lines = games.find(GAME), []
    for number, order in enumerate(orders):
        state = game.initial_state()
        for action in order:
            line = {
                "game": number,
                "state": state,
                "legal_actions": game.legal_actions(state),
                "action": action,
            }
            state = game.apply_action(state, action)
            lines.append(
                line
                | {"next_state": state, "terminal": game.is_terminal(state), "returns": game.returns(state)}
            )
    Path(path).write_text("\n".join(map(json.dumps, lines)))
    return Path(path)


def moves(games):
    return [[line.action for _, line in game.steps] for game in games]


@pytest.fixture(autouse=True)
def quick(monkeypatch):
    monkeypatch.setattr(api, "check", partial(api.check, checks=["gate"], engine="python"))


def test_a_module_is_learned_without_a_text_and_accepted_on_the_games_held_back(cli):
    record("games.jsonl")
    model = program(reply(WORSE, 1), **{"same fault": reply(RIGHT)})
    ran = cli("synth", "--trajectories", "games.jsonl", "--out", "rules.py", "--llm-command", model)
    assert (ran.status, Path("rules.py").read_text()) == (0, RIGHT)
    assert "from round 2" in ran.out and "games of games.jsonl that were held back" in ran.out


def test_a_fault_in_the_games_held_back_bars_a_module_and_reaches_no_prompt(tmp_path):
    referee = RecordedReferee(record(tmp_path / "games.jsonl"), jobs=1)
    # Each board after two moves belongs to one game.
    held = [order for order in ORDERS if order not in moves(referee.shown)]
    boards = [[{first: 1, second: 2}.get(cell, 0) for cell in range(3)] for first, second, _ in held]
    spoilt = f"\nright = is_terminal\nis_terminal = lambda s: right(s) or tuple(s['board']) == {tuple(boards[0])}\n"
    model = Scripted(reply(RIGHT + spoilt, 1))
    result = Refinement(
        model, Ledger(), referee, "", Recipe(rounds=2, repairs=0, regime="fresh", examples=9)
    ).run()
    assert (result.outcome, result.report.verdict, len(held)) == ("rounds", "fail", 3)
    assert "but not with all the others" in model.prompts[1] and not referee.known
    assert not any(str(board) in prompt for board in boards for prompt in model.prompts)
    assert "is wrong" not in model.prompts[1].partition("# What is wrong")[2].partition("# Your reply")[0]


def test_copies_of_a_game_and_its_scattered_lines_stay_on_one_side(tmp_path):
    file = record(tmp_path / "games.jsonl", ORDERS * 3)
    lines = file.read_text().split("\n")
    file.write_text("\n".join(lines[0::3] + lines[1::3] + lines[2::3]))
    shown = {part.steps[0][1].game for part in RecordedReferee(file).shown}
    assert len(shown) == 9 and len({number % 6 for number in shown}) == 3


def test_whole_games_that_start_from_none_of_the_deals_bar_a_module(tmp_path):
    referee = RecordedReferee(record(tmp_path / "games.jsonl", ORDERS[:2]), jobs=1)
    report = referee.measure(RIGHT.replace('"current_player": 1}', '"current_player": 2}')).report
    assert report.verdict == "fail" and "start" in report.findings[0].message


def test_games_without_states_are_told_whole_in_the_string_dialect(tmp_path):
    file = tmp_path / "games.jsonl"
    file.write_text("\n".join(json.dumps({"actions": [n] * 40, "returns": [1, 0, -1]}) for n in (7, 8)))
    referee = RecordedReferee(file)
    [sample] = referee.random_games([1, 2])
    assert (referee.contract.dialect, referee.contract.players) == ("string", 3)
    assert sample.count("action '") == 40 and sample.endswith("is terminal, rewards [1.0, 0.0, -1.0]")
