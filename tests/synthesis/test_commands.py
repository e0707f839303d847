"""The three commands, as a user runs them."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
from synthesis.scripted import GAME, RIGHT, WRONG, program, reply

from support import MODULES

SYNTH = ("synth", "--game", GAME, "--out", "rules.py", "--llm-command")
EARLIER = RIGHT.replace("lead", "sign")


def read_json(name):
    return json.loads(Path(name).read_text())


def test_an_accepted_module_is_written_after_a_real_full_check(cli):
    ran = cli(*SYNTH, program(reply(WRONG, 1), suspect=reply(RIGHT, 0.5)), "--json", "result.json")
    assert (ran.status, Path("rules.py").read_text()) == (0, RIGHT)
    assert "ACCEPTED  rules.py, from round 2" in ran.out and "PROVED  rules.py" in ran.out
    assert "½  proved in a full check" in ran.out
    assert read_json("result.json")["report"]["gate"]["games"] == 2000
    assert len(Path("rules.transcript.jsonl").read_text().splitlines()) == 2


@pytest.mark.usefixtures("checks")
def test_a_module_is_written_for_an_environment(cli):
    right = (MODULES / "customs/seven_strings.py").read_text()
    wrong = right.replace("(1, 2, 3)", "(1, 2)")
    Path("nim.txt").write_text("Take one to three of seven stones. Whoever takes the last wins.")
    game = ("--game", MODULES / "customs/seven.py", "--rules", "nim.txt")
    ran = cli(
        "synth",
        *game,
        "--out",
        "rules.py",
        "--llm-command",
        program(reply(wrong, 1), suspect=reply(right, 1)),
    )
    assert (ran.status, Path("rules.py").read_text()) == (0, right)
    assert "ACCEPTED  rules.py, from round 2" in ran.out


@pytest.mark.usefixtures("checks")
def test_an_agent_runs_only_when_allowed_mends_its_file_and_can_be_resumed(cli):
    Path("agent.py").write_text(
        "import pathlib, sys\nfile = pathlib.Path('rules.py')\nassert 'Edit rules.py' in sys.stdin.read()\n"
        f"file.write_text(file.read_text().replace('== board[2]', 'in (board[0], board[2])') or {WRONG!r})"
    )
    command = (*SYNTH[:-1], "--agent-command", f"{sys.executable} -S agent.py", "--resume", "paid")
    refused = cli(*command)
    assert (refused.status, list(Path().iterdir())) == (2, [Path("agent.py")])
    assert "add --unconfined-agent" in refused.err
    command += ("--unconfined-agent",)
    assert (cli(*command, "--rounds", 1).status, Path("rules.py").exists()) == (1, False)
    ran = cli(*command)
    assert (ran.status, Path("rules.py").read_text()) == (0, RIGHT) and "1 reused" in ran.out


@pytest.mark.usefixtures("checks")
def test_a_question_leaves_the_output_alone_and_can_be_answered_on_resuming(cli):
    cli(*SYNTH, program(reply(EARLIER)))
    model = program(reply(WRONG), alone="Does the left win?\x1b[2J", Certainly=reply(RIGHT))
    command = (*SYNTH, model, "--repairs", 1, "--resume", "paid", "--ask", "user")
    ran = cli(*command)
    assert (ran.status, Path("rules.py").read_text(), Path("rules.best.py").read_text()) == (
        1,
        EARLIER,
        WRONG,
    )
    assert "Does the left win?" in ran.out and "\x1b" not in ran.out + ran.err
    ran = cli(*command, "--max-calls", 1, stdin="Certainly.\n")
    assert (ran.status, Path("rules.py").read_text()) == (0, RIGHT)
    assert "Answer: Certainly." in ran.out and "1 call paid for and 3 reused" in ran.out


@pytest.mark.usefixtures("checks")
def test_a_model_that_breaks_down_loses_nothing(cli):
    ran = cli(
        *SYNTH, program(reply(WRONG)), "--repairs", 1, "--ask", "command:false", "--json", "result.json"
    )
    assert (ran.status, Path("rules.best.py").read_text(), Path("rules.py").exists()) == (2, WRONG, False)
    assert read_json("result.json")["outcome"] == "interrupted"


@pytest.mark.usefixtures("checks")
def test_without_a_reference_the_output_says_that_the_rules_were_not_checked(cli):
    Path("rules.txt").write_bytes("\ufeffTwo win.\r\nÜber alles.\r\n".encode())
    model = program(reply(WRONG, 1), Grade="Grade: E")
    ran = cli(
        "synth",
        "--rules",
        "rules.txt",
        "--out",
        "rules.py",
        "--llm-command",
        model,
        "--judge",
        "--repeats",
        1,
    )
    assert ran.status == 0 and "The rules were not checked" in ran.out and "advice is to review" in ran.out
    first = json.loads(Path("rules.transcript.jsonl").read_text().splitlines()[0])
    assert first["prompt"].startswith("# Rules\n\nTwo win.\nÜber alles.\n")


def test_no_rules(cli):
    assert cli(*SYNTH, program(""), "--no-rules", "--rounds", 1).status == 1
    prompt = read_json("rules.transcript.jsonl")["prompt"]
    assert "Sample games" in prompt and "diagonal" not in prompt


@pytest.mark.usefixtures("checks")
def test_the_judge_is_measured_against_a_game(cli):
    Path("right.py").write_text(RIGHT)
    Path("wrong.py").write_text(WRONG)
    Path("rules.txt").write_text("Two win.")
    model = program("Grade: A", **{"== board[2]": "It skips the left.\nGrade: P"})
    flags = ("--rules", "rules.txt", "--llm-command", model, "--repeats", 1)
    ran = cli("judge", "right.py", *flags)
    assert ran.status == 0 and "PLAUSIBLE  right.py: 1.00" in ran.out and "PASS" not in ran.out
    ran = cli("judge", "right.py", "wrong.py", *flags, "--game", GAME, "--json", "judged.json")
    assert ran.status == 1 and "REGENERATE  wrong.py: 0.21; the check says fail" in ran.out
    assert "It skips the left." in ran.out and "It skips the left." in Path("judged.json").read_text()
    assert read_json("judged.json")["separation"]["auc"] == 1
    assert cli("judge", "right.py", *flags, "--regenerate-under", 1, "--review-up-to", 1).out.startswith(
        "REVIEW"
    )
    assert cli("judge", "right.py", "--rules", "rules.txt", "--llm-command", program("Hm.")).status == 2


@pytest.mark.usefixtures("checks")
def test_competence_needs_every_cell(cli):
    flags = (
        "--wordings",
        "original,renamed",
        "--rounds",
        1,
        "--trials",
        2,
        "--json",
        "grid.json",
        "--llm-command",
    )
    model = program(reply(RIGHT), site=reply(WRONG))
    ran = cli("competence", "mnk(1,4,2)", GAME, *flags, model, "--plot", "grid.svg")
    grid = read_json("grid.json")
    assert (ran.status, [cell["accepted"] for cell in grid["cells"]]) == (1, [2, 0, 0, 0])
    assert grid["cells"][0]["rate"]["low"] == pytest.approx(0.025**0.5)
    assert f"First breaks at {GAME}, renamed" in ran.out and len(grid["first_breaks"]) == 1
    assert "2 of 2" in Path("grid.svg").read_text()

    assert cli("competence", GAME, *flags, program(reply(RIGHT))).status == 0
    ran = cli("competence", GAME, *flags, program(reply(RIGHT)), "--max-calls", 2)
    assert (ran.status, read_json("grid.json")["competent"]) == (2, None)
    assert "UNDECIDED" in ran.out and "not run" in ran.out


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ("synth --out out.py", "give the rules as text"),
        ("synth --out out.py --game game.py", "give the rules as text"),
        ("synth --out game.py --game game.py --no-rules", "already uses that file"),
        ("synth --out out.py --game kuhn --json out.py", "already uses that file"),
        ("synth --out none/out.py --game kuhn", "there is no folder"),
        ("synth --out out.py --game kuhm", "Did you mean kuhn"),
        ("synth --out out.py --rules none.txt", "cannot read none.txt"),
        ("synth --out out.py --rules empty.txt", "is empty"),
        ("synth --out out.py --rules latin.txt", "not UTF-8"),
        ("synth --out out.py --no-rules", "needs a --game"),
        ("synth --out out.py --rules game.py --regime dagger", "needs a --game"),
        ("synth --out out.py --game kuhn --judge", "the check decides"),
        ("synth --out out.py --game kuhn --model m", "name one model"),
        ("synth --out out.py --game kuhn --agent-command true --unconfined-agent", "name one model"),
        ("synth --out out.py --game kuhn --trajectories one.jsonl", "name one reference"),
        ("synth --out out.py --trajectories one.jsonl", "two different games"),
        ("synth --out out.py --trajectories none.jsonl", "cannot read none.jsonl"),
        ("synth --out out.py --trajectories game.py", "game.py, line 1"),
        ("synth --out one.jsonl --trajectories one.jsonl", "already uses that file"),
        ("synth --out out.py --game kuhn --resume game.py", "is a file"),
        ("synth --out out.py --game kuhn --rounds 0", "--rounds"),
        ("judge game.py", "give the rules as text"),
        ("judge kuhn --game kuhn", "reads source code"),
        ("judge game.py --game kuhn --max-calls 2", "Raise it"),
        ("judge game.py --game kuhn --review-up-to 0.5", "thresholds"),
        ("competence kuhn", "not on the grid"),
        ("competence --wordings poetic", "choose among"),
        ("competence --plot grid.txt", "must end in"),
    ],
)
def test_a_wrong_call_is_refused_before_the_model_is_called(cli, arguments, complaint):
    Path("game.py").write_text(RIGHT)
    Path("one.jsonl").write_text('{"actions": [0, 1]}\n' * 2)
    Path("empty.txt").write_text("\n")
    Path("latin.txt").write_bytes(b"\xe9t\xe9")
    ran = cli(*arguments.split(), "--llm-command", "touch called")
    assert ran.status == 2 and complaint in ran.err and "Traceback" not in ran.err
    assert not Path("called").exists() and Path("game.py").read_text() == RIGHT


def test_check_never_imports_this_layer():
    script = (
        "import sys, cwm.cli, cwm.api; sys.exit(any(n in sys.modules for n in ('cwm.synthesis', 'openai')))"
    )
    assert subprocess.run([sys.executable, "-P", "-c", script], check=False).returncode == 0
