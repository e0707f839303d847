"""The manual's examples, run as a reader would."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

from support import MODULES, ROOT, run_cwm

PAGES = [*sorted(ROOT.glob("*.md")), *sorted((ROOT / "docs").glob("*.md"))]
WALK_THROUGHS = [
    "analysis.md",
    "reports.md",
    "checks.md",
    "dialects.md",
    "draws.md",
    "environments.md",
    "findings.md",
    "games.md",
    "inputs.md",
    "safety.md",
    "terms.md",
    "without-a-reference.md",
]


def blocks(page, language):
    return re.findall(
        rf"^```{language}\n(.*?)^```", (ROOT / "docs" / page).read_text(), re.DOTALL | re.MULTILINE
    )


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.fixture
def samples(tmp_path, monkeypatch):
    shutil.copytree(MODULES, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)


@pytest.mark.usefixtures("samples")
@pytest.mark.parametrize("page", WALK_THROUGHS)
def test_a_walk_through_prints_what_it_shows(page):
    for source in blocks(page, "python"):
        if name := re.match(r"# (\S+\.py)\n", source):
            Path(name[1]).write_text(source)
    examples = "".join(blocks(page, "console")).split("$ cwm ")[1:]
    assert examples
    for command, *shown in map(str.splitlines, examples):
        done = run_cwm(*shlex.split(command))
        assert done.returncode in (0, 1), done.stderr
        assert [line for line in shown if line not in done.stdout] == []


@pytest.mark.usefixtures("samples")
def test_text_is_checked_as_the_manual_says():
    exec(blocks("reports.md", "python")[0], names := {})
    assert Path("report.html").read_text() == names["report"].to_html()


@pytest.mark.usefixtures("samples")
def test_a_planner_takes_an_environment_as_the_manual_says(tmp_path, monkeypatch):
    _, nim, *_, planning = blocks("environments.md", "python")
    Path("nim.py").write_text(nim)
    monkeypatch.syspath_prepend(tmp_path)
    exec(planning, names := {})
    assert names["env"].stones == 10


@pytest.mark.usefixtures("samples")
def test_a_report_is_loaded_as_the_manual_says():
    exec(blocks("terms.md", "python")[0], names := {})
    assert names["report"].verdict == "proved"


@pytest.mark.usefixtures("samples")
def test_the_python_example_plays_a_game():
    names = {}
    exec(blocks("interface.md", "python")[0], names)
    assert 0 not in names["state"]["board"]


def test_the_planning_examples_play_openspiel(monkeypatch):
    monkeypatch.chdir(MODULES)
    connect_four, poker = {}, {}
    for block, names in zip(blocks("planning.md", "python"), ({}, connect_four, poker), strict=True):
        exec(block, names)
    assert connect_four["real"].returns() == [1, -1] and len(poker["winnings"]) == 20


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / name if name else page
        assert target.exists(), name
        assert not anchor or anchor in anchors(target), f"{name}#{anchor}"
