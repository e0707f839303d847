"""A quick seeded part of benchmarks/mutants.py, and its oracle on modules whose answer is known."""

from itertools import islice

import mutants
import oracle
import pytest
from trust.faults import SMALL
from trust.game_faults import CHANCE, INFERENCE, KNOWLEDGE, REWARDS, RULES


@pytest.mark.parametrize("mutant", list(islice(mutants.mutants(seed=1), 12)), ids=lambda mutant: mutant.name)
def test_no_wrong_mutant_is_proved_and_no_equivalent_one_fails(tmp_path, mutant):
    answer, verdict = mutants.answer(mutant), mutants.verdict(mutant, tmp_path)
    assert not mutants.is_mistake(answer, verdict), mutant.source


@pytest.mark.parametrize(
    ("fault", "answer"),
    [
        (RULES["one wrong payoff"], oracle.WRONG),
        (RULES["actions in another order"], oracle.EQUIVALENT),
        (CHANCE["one deal twice"], oracle.WRONG),
        (CHANCE["every deal twice"], oracle.EQUIVALENT),
        (KNOWLEDGE["both cards show, on a board"], oracle.WRONG),
        (KNOWLEDGE["a card shows while its owner moves"], oracle.DOUBTFUL),
        (KNOWLEDGE["an open board is seen as text"], oracle.EQUIVALENT),
        (INFERENCE["the higher card is never inferred"], oracle.WRONG),
        (INFERENCE["the lower card is inferred thrice as often"], oracle.DOUBTFUL),
        (INFERENCE["the lower card is inferred thrice as often, on a board"], oracle.DOUBTFUL),
        (REWARDS["rewards by the step"], oracle.EQUIVALENT),
        (REWARDS["right rewards, paid one move early in one game"], oracle.WRONG),
    ],
)
def test_the_oracle_gives_known_answers(fault, answer):
    for dialect in fault.dialects:
        game = (SMALL / f"{fault.game}__{dialect}.py").read_text()
        assert oracle.judge(game, fault.source(dialect), "own") == answer
