import copy
import json
import os
import re
import shutil
import subprocess
from html import unescape
from html.parser import HTMLParser

import pytest
from msgspec.structs import replace

import cwm
from cwm.contract.finding import Finding, Frame, Imagined
from cwm.reports.html import page
from cwm.reports.model import Parting, Subject
from support import QUICK

HOSTILE = "</title></pre></svg>\"'><script>alert(1)</script><img src=x>{{ 7 * 7 }}$\\frac$\u202e\ud800"


class Page(HTMLParser):
    def __init__(self, reports):
        super().__init__()
        self.html, self.tags, self.text = page(reports), [], ""
        self.feed(re.sub(r"(?s)<style.*?</style>", "", self.html))

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data

    def having(self, name):
        return [given for _, given in self.tags if name in given.get("class", "").split()]


def batch_of(report, size):
    reports = [replace(report, module=replace(report.module, name=f"rules_{n}.py")) for n in range(size)]
    for number, each in enumerate(reports):
        each.play = replace(report.play, cost=0.4 - number / 1000, low=0.1, high=0.5)
    return reports


def test_a_fail_shows_the_verdict_first_and_then_the_evidence(failed):
    shown = Page([failed])
    words = [
        "FAIL",
        "Gate",
        "95%: [",
        "Play cost",
        "Danger",
        "Accuracy by depth",
        "1 finding",
        "expected{1: ",
        "Source",
    ]
    places = [shown.text.index(word) for word in words]
    assert places == sorted(places)
    assert f"[{failed.play.low:.3f}, {failed.play.high:.3f}]" in shown.text
    assert shown.text.count(failed.findings[0].frames[-1].game) >= 2
    assert [row["id"] for row in shown.having("first")] == ["m1-78"]
    assert [row["id"] for row in shown.having("never-run")[1:]] == [f"m1-{n}" for n in failed.lines.never_run]
    assert sum(tag == "svg" for tag, _ in shown.tags) == 3
    assert shown.html == page([failed])


def test_the_page_has_each_strength_and_the_statistics_for_experts(graded):
    text = Page([graded]).text
    assert "Cost by the planner's strength" in text
    assert "-0.025 [-0.114, 0.240] at 95%, in 460 games at 20 simulations a move" in text
    for words in (
        "inconclusive: --precision 0.02",
        "cut after 6",
        "98.0% by the paper's",
        "μ = ",
        "Wilson [",
    ):
        assert words in text
    assert "2,000 simulations a move" in Page([graded, graded]).text.partition("Each module")[0]


def test_a_check_that_did_not_run_says_so(tmp_path, failed):
    (tmp_path / "rules.py").write_text("x = (\n")
    shown = Page([cwm.check(tmp_path / "rules.py", "tictactoe", jobs=1)])
    assert len(shown.having("not-run")) == 4
    assert "%" not in shown.text
    assert "it was not asked for" in Page([replace(failed, play=None)]).text


def test_danger_is_only_a_bound_where_the_gate_saw_nothing(failed):
    assert f"a fault in {failed.gate.wrong_games} of 100 random games" in Page([failed]).text
    assert "Only a bound" in Page([cwm.check("connect4", "connect4", **QUICK)]).text
    failed.gate.planner_games = 10
    assert "Not drawn" in Page([failed]).text


@pytest.mark.parametrize("size", [1, 2])
def test_users_text_stays_text(failed, size):
    failed.module = failed.game = Subject(HOSTILE, HOSTILE, HOSTILE)
    finding = Finding(function=HOSTILE, kind=HOSTILE, message=HOSTILE, expected=HOSTILE, got={HOSTILE: 1})
    finding.deal = finding.actions = finding.checks = failed.notes = [HOSTILE]
    finding.lines, finding.imagined = [1, 999], Imagined(0, HOSTILE)
    finding.frames = [Frame(0, HOSTILE, HOSTILE, "<b>")] * 2
    failed.findings, failed.partings = [finding], [Parting(HOSTILE, finding)]
    failed.ground = failed.engine.reason = HOSTILE
    failed.hunt, failed.not_run, failed.versions = None, {"hunt": HOSTILE}, {HOSTILE: HOSTILE}
    shown = Page([failed] * size)
    assert not {"script", "img", "b", "link"} & {tag for tag, _ in shown.tags}
    links = [
        value for _, given in shown.tags for name, value in given.items() if name.endswith(("href", "src"))
    ]
    assert all(link.startswith("#") for link in links)
    assert "<script>alert(1)</script><img src=x>{{ 7 * 7 }}" in shown.text
    assert "\u202e".encode() not in shown.html.encode()


def test_a_large_batch_is_ranked_and_stays_small(failed):
    shown = Page([replace(failed, play=None), *batch_of(failed, 200)])
    assert re.findall(r"rules_(\d+)\.py", shown.text)[:200] == [str(n) for n in reversed(range(200))]
    dots = [float(given["cx"].rstrip("%")) for tag, given in shown.tags if tag == "circle"]
    assert len(dots) == 200
    assert 0 < dots[0] < dots[-1] < 100
    assert len(shown.html) < 2_000_000


@pytest.mark.skipif(not shutil.which("chromium"), reason="Chromium is not installed")
def test_a_browser_lays_the_pages_out_within_a_narrow_screen(tmp_path, failed):
    long = copy.deepcopy(failed)
    long.module = replace(failed.module, name="long" * 60, source=failed.module.source + "#" * 500 + HOSTILE)
    long.findings[0].frames.append(Frame(10, 1, "0 " * 200, "1 " * 200))
    for name, reports in (("one", [long]), ("many", [long, *batch_of(failed, 10)])):
        (tmp_path / f"{name}.html").write_bytes(page(reports).encode())
    (tmp_path / "probe.html").write_text("""
        <iframe src="one.html" width="360"></iframe><iframe src="many.html" width="360"></iframe>
        <script>onload = () => {
          const found = [...document.querySelectorAll("iframe")].map(({contentDocument: page}) => {
            page.querySelectorAll("details").forEach(details => details.open = true);
            const root = page.documentElement, badge = page.querySelector(".badge");
            return [root.scrollWidth - root.clientWidth, page.scripts.length, badge.offsetTop < 200];
          });
          document.body.textContent = "FOUND" + JSON.stringify(found);
        }</script>""")
    flags = (
        "headless disable-gpu disable-quic no-first-run disable-background-networking disable-sync dump-dom"
    )
    flags += " disable-component-update allow-file-access-from-files" + " no-sandbox" * (os.geteuid() == 0)
    command = [
        "chromium",
        *(f"--{flag}" for flag in flags.split()),
        f"--user-data-dir={tmp_path / 'profile'}",
    ]
    dom = subprocess.run(
        [*command, (tmp_path / "probe.html").as_uri()],
        capture_output=True,
        text=True,
        check=True,
        timeout=120,
    ).stdout
    assert json.loads(unescape(re.search(r"FOUND(\[.*\])", dom)[1])) == [[0, 0, True]] * 2
