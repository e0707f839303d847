"""LaTeX tables, compiled as a user's paper would include them."""

import shutil
import string
import subprocess

import pytest
from msgspec.structs import replace

from cwm.reports.model import Subject
from cwm.reports.sheets import report_rows, sheet
from support import run_cwm

PAPER = r"""\documentclass{article}%s\pagestyle{empty}
\begin{document}\begin{table}\centering\input{table}\caption{Ours}\end{table}\end{document}"""


@pytest.fixture
def printed(tmp_path):
    """Compiles table.tex, or some rows, and gives the text of the page. Nothing may be missing or stick out."""
    if not (shutil.which("pdflatex") and shutil.which("pdftotext")):
        pytest.skip("it needs pdflatex and pdftotext")

    def compile(rows=None, preamble=""):
        if rows:
            (tmp_path / "table.tex").write_bytes(sheet(rows, ".tex"))
        (tmp_path / "paper.tex").write_text(PAPER % preamble)
        command = ["pdflatex", "-interaction=nonstopmode", "-no-shell-escape", "paper"]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, check=False)
        log = (tmp_path / "paper.log").read_text("latin-1")
        assert done.returncode == 0, log
        assert "Overfull" not in log and "Missing character" not in log, log
        command = ["pdftotext", "-layout", "paper.pdf", "-"]
        return " ".join(subprocess.check_output(command, cwd=tmp_path, encoding="utf-8").split())

    return compile


def test_rows_are_tidy():
    shared = {"game": "kuhn_poker", "empty": None}
    rows = [
        {"name": "a", "games": 2000, "cost": -0.025, "low": -0.1, "high": 0.24, "rarity": 0.99999} | shared,
        {"name": "b", "games": 40, "cost": 0.5, "low": 0.5, "high": 0.5, "rarity": 1.234e-9} | shared,
    ]
    assert sheet(rows, ".tex").decode().splitlines()[3:-1] == [
        r"\begin{tabular}{lrr@{\ }lr}",
        r"\hline",
        r"name & games & \multicolumn{2}{c}{cost} & rarity \\",
        r"\hline",
        r"a & 2,000 & $-$0.025 & [$-$0.100,~0.240] & 0.99999 \\",
        r"b & 40 & 0.500 &  & $1.23\times10^{-9}$ \\",
        r"\hline",
        r"\end{tabular} \\ \noalign{\medskip}",
        r"game:~kuhn\_poker",
    ]


@pytest.mark.parametrize("preamble", ["", r"\usepackage[T1]{fontenc}"])
def test_every_character_compiles(printed, preamble):
    characters = [*map(chr, range(256)), *"…–—μδ−λč€中🎲\ud800"]
    rows = [{"text": "".join(characters[at : at + 8]), "row": at} for at in range(0, len(characters), 8)]
    rows += [{"text": text, "row": 10**400} for text in ("[1]", "*", r"\input{x}^^5c", "\\")]
    text = printed(rows, preamble)
    assert "1.00 × 10400" in text and "u4e2d" in text.replace(" ", "")


def test_punctuation_is_printed_as_it_is(printed):
    # The fonts draw these in ways that cannot be read back as text.
    marks = [mark for mark in string.punctuation if mark not in "_^~`'$"]
    names = [*(f"{mark}x{mark}" for mark in marks), "--x", "x---", ",,x", "<<x>>"]
    text = printed([{"name": name} for name in names])
    assert [name for name in names if name not in text.replace(" ", "")] == []


def test_a_batch_fits_the_page_with_every_figure(printed, graded, released):
    other = replace(graded, module=Subject("attempts/model_one/second_try.py"), verdict="pass", findings=[])
    text = printed(report_rows([graded, other, released]))
    assert "−0.025 [−0.114, 0.240]" in text and "2,000" in text and "returns is wrong after 9 moves" in text


@pytest.mark.parametrize(
    ("command", "shown"),
    [
        ("danger --rarity 76/3000 --cost 0.1,0.05,0.15", "cost: 0.10 [0.05, 0.15]"),
        ("coverage leduc --jobs 1", "info sets 576"),
        ("coverage connect4 --jobs 1", "too big"),
        ("reproduce masked beacon --quick --out . --jobs 1", "transitions"),
    ],
)
def test_each_commands_table_compiles(printed, tmp_path, command, shown):
    assert run_cwm(*command.split(), "--table", "table.tex", cwd=tmp_path).returncode == 0
    assert shown in printed()
