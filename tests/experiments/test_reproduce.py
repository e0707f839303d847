import csv
import json
from pathlib import Path

import msgspec
import pytest

from cwm.contract.settings import Runtime
from cwm.experiments import paper
from cwm.experiments.paper import EXPERIMENTS
from cwm.experiments.reproduce import run
from cwm.experiments.results import Result
from cwm.experiments.runs import Reproduction
from support import ROOT


class Tiny(Reproduction):
    """A few games of a weak planner."""

    def count(self, full, quick):
        return max(quick // 20, 4)

    def run(self, module, game=None, /, **settings):
        weaker = {"simulations": 20} if settings.get("simulations") == 600 else {}
        return super().run(module, game, **settings | weaker)


def figures(name, folder):
    result = run(name, Tiny(Runtime(jobs=1)), folder)
    drawn = {quantity for panel in EXPERIMENTS[name].panels for quantity in panel.quantities}
    assert drawn <= {row.quantity for row in result.rows}
    return {(row.quantity, row.case): row for row in result.rows}


def test_the_files_agree_and_a_run_resumes(cwm, tmp_path):
    out, saved = tmp_path / "new" / "folder", tmp_path / "saved"
    done = cwm(
        "reproduce",
        "tictactoe",
        "masked",
        "--out",
        out,
        "--quick",
        "--resume",
        saved,
        "--table",
        out / "all.md",
    )
    tictactoe, masked = done.result
    assert [(row["ours"], row["paper"]) for row in tictactoe["rows"]] == [
        (5478, 5478),
        (16_167, 16_167),
        (0, None),
    ]
    assert [(row["case"], row["ours"]) for row in masked["rows"]] == [("transitions", 1), ("observations", 0)]
    assert "16,167" in done.out
    assert json.loads((out / "tictactoe.json").read_text()) == tictactoe
    rows = csv.DictReader((out / "tictactoe.csv").read_text().splitlines())
    assert [(row["case"], row["ours"]) for row in rows][:2] == [("states", "5478"), ("transitions", "16167")]
    assert (out / "masked.png").read_bytes().startswith(b"\x89PNG")
    assert "| tictactoe | compared | states | 5478 | 5478 |" in (out / "all.md").read_text()
    again = cwm("reproduce", "masked", "--out", out, "--quick", "--resume", saved, "--plot-format", "pdf")
    assert again.result == [masked]
    assert (out / "masked.pdf").read_bytes().startswith(b"%PDF")
    stored = Path(__file__).with_name("reproduce.json").read_bytes()
    assert msgspec.json.decode(stored, type=Result) == msgspec.convert(tictactoe, Result)


def test_bad_calls(cwm, tmp_path):
    unknown = cwm("reproduce", "masked", "headlines", "--out", tmp_path / "out")
    assert (unknown.status, (tmp_path / "out").exists()) == (2, False)
    assert "choose among headline" in unknown.err
    for table, message in (
        ("all.txt", "must end in"),
        ("masked.csv", "already uses"),
        ("no/a.md", "no folder"),
    ):
        assert message in cwm("reproduce", "masked", "--out", tmp_path, "--table", tmp_path / table).err
    assert not (tmp_path / "masked.json").exists()
    (tmp_path / "file").touch()
    assert "not a folder" in cwm("reproduce", "masked", "--out", tmp_path / "file").err


@pytest.mark.parametrize("name", EXPERIMENTS)
def test_each_experiment_is_in_the_help_and_the_manual(cwm, name):
    assert name in cwm("reproduce", "--help").out
    assert f"`{name}`" in (ROOT / "docs" / "reproduction.md").read_text()


@pytest.mark.parametrize("name", ["coverage", "beacon"])
def test_every_figure_is_the_papers_to_its_digits(name, tmp_path):
    rows = figures(name, tmp_path)
    compared = [row for row in rows.values() if row.paper is not None]
    assert len(compared) >= 20
    for row in compared:
        assert row.ours == pytest.approx(row.paper, rel=3e-5), row


def test_the_headline(tmp_path):
    rows = figures("headline", tmp_path)
    assert rows["score", "true rules"].ours == 0.5
    assert rows["score", "army5x5a"].ours == pytest.approx(0.5 - rows["play cost", "army5x5a"].ours)
    assert 0.99 < rows["gate accuracy", "army5x5a"].ours < 1


def test_the_caps(tmp_path, monkeypatch):
    monkeypatch.setattr(paper, "_CAPS", {cap: paper._CAPS[cap] for cap in (25, 60)})
    rows, reached = figures("caps", tmp_path), figures("reach", tmp_path)
    for cap in ("25", "60"):
        rarity, cost = rows["rarity", cap], rows["play cost", cap]
        assert rarity.ours == pytest.approx(rarity.paper, rel=0.15)
        assert rows["danger at N = 40", cap].high == pytest.approx(cost.high * (1 - rarity.low) ** 40)
        assert rarity.ours < reached["random play", cap].ours < 2 * rarity.ours  # level material is no fault


def test_the_raises(tmp_path, monkeypatch):
    monkeypatch.setattr(paper, "_RAISES", {2: 0.0})
    rows = figures("raises", tmp_path)
    assert 0 < rows["the planner's sets", "2"].ours < rows["all sets", "2"].ours == 576
    assert rows["visits missed", "2"].ours < rows["their miss bound", "2"].ours < 2.22


def test_the_equilibrium(tmp_path, monkeypatch):
    monkeypatch.setattr(paper, "_EQUILIBRIA", {"kuhn": paper._EQUILIBRIA["kuhn"]})
    rows = figures("equilibrium", tmp_path)
    assert rows["value", "kuhn"].ours == pytest.approx(-1 / 18, abs=1e-4)
    assert f"{rows['visits missed', 'kuhn'].ours:.3%}" == "0.015%"
