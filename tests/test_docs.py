"""The manual's examples, run as a reader would."""

import re
import shlex
import shutil

import pytest

from support import MODULES, ROOT, run_cwm

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(
        rf"^```{language}\n(.*?)^```", (ROOT / "docs" / page).read_text(), re.DOTALL | re.MULTILINE
    )


@pytest.fixture
def samples(tmp_path, monkeypatch):
    for module in MODULES.glob("*.py"):
        shutil.copy(module, tmp_path)
    monkeypatch.chdir(tmp_path)


@pytest.mark.usefixtures("samples")
@pytest.mark.parametrize("block", blocks("without-a-reference.md", "console"))
def test_a_walk_through_prints_what_it_shows(block):
    for example in block.split("$ cwm ")[1:]:
        command, *shown = example.splitlines()
        printed = run_cwm(*shlex.split(command)).stdout
        assert [line for line in shown if line not in printed] == []


@pytest.mark.usefixtures("samples")
def test_the_python_example_plays_a_game():
    names = {}
    exec(blocks("interface.md", "python")[0], names)
    assert 0 not in names["state"]["board"]


def test_the_planning_examples_play_openspiel(monkeypatch):
    monkeypatch.chdir(MODULES)
    connect_four, poker = {}, {}
    exec(blocks("planning.md", "python")[0], connect_four)
    exec(blocks("planning.md", "python")[1], poker)
    assert connect_four["real"].returns() == [1, -1] and len(poker["winnings"]) == 20


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []
