import re

import pytest
from msgspec.structs import replace

from cwm.contract.finding import Finding, Frame
from cwm.reports.github import annotations
from cwm.reports.model import Subject
from cwm.reports.replay import ending, position
from cwm.reports.table import render_table
from cwm.reports.text import render
from cwm.reports.words import duration, inert

EXPERT = ("μ", "Wilson", "t on pairs", "in rollouts", "paper's measure")
COMMANDS = "::add-mask::a\n  ::error::b\r::error::c\n\u200b:\u200b:error::d ##[error]e ###[group]f"


def test_the_finding_comes_first_and_each_check_has_one_line(failed):
    failed.play.inconclusive, failed.notes = None, ["A note."]
    title, finding, ground, checks, remarks, _ = render(failed).plain.split("\n\n")
    assert title.startswith("FAIL  ")
    assert finding.startswith("  returns is wrong after 9 moves")
    assert all(f"    {row}\n" in finding for row in failed.findings[0].frames[-1].game.splitlines())
    assert ground.strip() == failed.ground
    assert [line.split()[0] for line in checks.splitlines()] == ["gate", "search", "play", "hunt"]
    assert "Note: A note." in remarks


def test_statistics_for_experts_wait_behind_verbose(graded):
    plain, verbose = render(graded).plain, render(graded, verbose=True).plain
    assert [(words in plain, words in verbose) for words in EXPERT] == [(False, True)] * len(EXPERT)
    assert (
        "98.0% by the paper's measure: 1,000 distinct states in the trees of the planner on the module"
        in verbose
    )
    assert (
        "97.0% by the paper's measure: 500 distinct states in the trees of the planner on the true game"
        in verbose
    )


def test_each_cost_has_its_simulations_and_its_caveats(graded):
    text = render(graded).plain
    assert "(games were cut after 6 moves)" in text
    assert (
        "  play     costs between -11.4 and 24.0 points in 100 games  "
        "(95%; the estimate is -2.5; 20 simulations a move; 460 games)\n"
        "           inconclusive: --precision 0.02 would settle it, in about 7 minutes of one core\n"
        "           costs 2.1 points in 100 games  "
        "(95%: 0.4 to 3.9; 2,000 simulations a move; 460 games)\n"
    ) in text


def test_the_remedy_for_a_fixed_count_is_one_that_would_be_accepted(graded):
    graded.plays[0].interval = "fixed"
    assert "--precision 0.02 in place of --play-games would settle it" in render(graded).plain


def test_a_batch_gives_the_simulations_beside_each_cost(graded):
    text = render_table([graded, replace(graded, plays=[], play=graded.plays[0])]).plain
    assert "0.021 (95%: 0.004 to 0.039) at 2,000 simulations a move  " in text
    assert text.count("-0.025 (95%: -0.114 to 0.240) at 20 simulations a move, inconclusive") == 2
    assert text.count("is inconclusive: --precision 0.02") == 1


def test_a_bound_keeps_its_level_and_is_rounded_up(failed):
    failed.gate.bound, failed.play.confidence = 0.001401, 0.9999
    text = render(failed).plain
    assert "(95%: under 0.15% of random games show a fault)" in text
    assert "points in 100 games  (99.99%" in text


def test_a_released_report_takes_its_simulations_from_its_settings(released):
    assert released.play.simulations == released.settings.simulations
    for text in (render(released, verbose=True), render_table([released] * 2)):
        assert f"{released.settings.simulations} simulations a move" in text.plain


@pytest.mark.parametrize(
    ("seconds", "text"), [(0.1, "1 second"), (80, "80 seconds"), (100, "2 minutes"), (30_000, "8 hours")]
)
def test_a_time_is_rough(seconds, text):
    assert duration(seconds) == text


def test_an_annotation_names_the_file_and_line_and_is_escaped(failed, tmp_path):
    (path := tmp_path / "a,b:100%.py").touch()
    failed.module = Subject(str(path), source="x = 1\ny = 7 % 2\n")
    failed.findings = [Finding(function="returns", kind="raises", message="raises %0A\r", lines=[2])]
    (line,) = annotations([failed], tmp_path)
    assert line.startswith("::error file=a%2Cb%3A100%25.py,line=2,title=cwm%3A ")
    assert line.split("::")[2].startswith("returns raises %250A\\r%0A  ")
    assert line.endswith("y = 7 %25 2")
    (line,) = annotations([replace(failed, verdict="pass", module=Subject("kuhn"))], tmp_path)
    assert line.startswith("::warning title=")


def test_ten_annotations_name_every_module_first_and_lose_no_finding(failed, tmp_path):
    def report(name, verdict="fail"):
        findings = [
            Finding(function="returns", kind="raises", message=f"has fault {name}{n}") for n in range(4)
        ]
        return replace(failed, module=Subject(name), verdict=verdict, findings=findings)

    lines = list(annotations([report("w", "pass"), *map(report, "abc")], tmp_path))
    faults = [" ".join(re.findall(r"has fault (\w+)", line)) for line in lines]
    assert faults[:10] == ["a0", "b0", "c0", "a1", "b1", "c1", "a2", "b2", "c2", "a3 b3 c3"]
    assert lines[9].startswith("::error title=cwm%3A 3 more findings")
    assert faults[10:] == ["a3", "b3", "c3", "w0", "w1", "w2", "w3"]


def test_a_modules_text_cannot_issue_a_workflow_command(failed, tmp_path):
    frame = Frame(1, COMMANDS, COMMANDS, COMMANDS)
    finding = Finding(function=COMMANDS, kind="raises", message=COMMANDS, lines=[1, 2], frames=[frame])
    finding.actions = finding.got = failed.notes = [COMMANDS]
    failed.module, failed.findings = Subject(COMMANDS, source=COMMANDS), [finding]
    texts = (
        render(failed),
        render_table([failed] * 2),
        position(failed, finding, frame, 80),
        ending(failed, finding),
    )
    (annotation,) = annotations([failed], tmp_path)
    for text in (*(each.plain for each in texts), inert(COMMANDS), annotation.removeprefix("::")):
        assert "add-mask" in text
        assert not re.search(r"(?m)^\s*::|##\[|\r", text.replace("\u200b", ""))
    assert inert("board[::2]  ## [note]") == "board[::2]  ## [note]"
