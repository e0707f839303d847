"""What `cwm games GAME` prints, and the same given back as the rules."""

import json

import pytest

from cwm import games
from cwm.cli.llm import read_rules
from cwm.dialects.common.prompt import Contract, handout
from support import ROOT, run_cwm

RULES = games.find("kuhn").text()


@pytest.mark.parametrize("dialect", ["board", "string"])
@pytest.mark.parametrize("known", [None, False, True])
def test_only_the_rules_and_what_was_added_to_them_are_kept(tmp_path, dialect, known):
    contract = Contract(dialect=dialect, players=13, hidden=known, boards=known, deals=bool(known))
    text = handout("kuhn", RULES, contract, ["A game.", "Another."] * bool(known))
    (tmp_path / "rules.txt").write_text(f"{text}\n- A tie pays 0.\n", newline="\r\n")
    assert read_rules(tmp_path / "rules.txt", None) == f"{RULES}\n\n- A tie pays 0."


def test_the_contract_of_an_earlier_release_is_dropped_too(tmp_path):
    prompt = json.loads(next((ROOT / "tests/synthesis/stored/synthesis").glob("c61a*")).read_text())["prompt"]
    contract = prompt.partition("# Contract")[2].partition("# Sample")[0]
    (tmp_path / "rules.txt").write_text(f"# The rules of kuhn\n\n{RULES}\n\n# The contract{contract}")
    assert "returns(state)" in contract and read_rules(tmp_path / "rules.txt", None) == RULES


def test_rules_that_sound_like_the_contract_are_kept(tmp_path):
    added = "The number of players is 4.\n- returns(state) gives 0 to both after a tie."
    (tmp_path / "bridge.txt").write_text(bridge := f"Bid.\n\n# The contract\n\n{added}")
    assert read_rules(tmp_path / "bridge.txt", None) == bridge
    (tmp_path / "rules.txt").write_text(f"{handout('kuhn', RULES, Contract(boards=True), [])}\n{added}")
    assert read_rules(tmp_path / "rules.txt", None) == f"{RULES}\n\n{added}"


@pytest.mark.parametrize("examples", [0, 1])
@pytest.mark.parametrize(
    "game",
    ["kuhn", "kuhn --dialect string", "tictactoe --dialect string", "openspiel:nim", "openspiel:kuhn_poker"],
)
def test_a_prompt_agrees_with_itself(game, examples):
    prompt = run_cwm("games", *game.split(), "--examples", examples).stdout
    assert ("sample" in prompt.replace("resample", "")) == ("# Sample games" in prompt) == bool(examples)
    assert ('current_player"' in prompt) != ("every action is a string" in prompt)
    assert ("no randomness," in prompt) != ("may use `random`" in prompt)
    assert not ("exactly the keys" in prompt and "a state is free" in prompt)
