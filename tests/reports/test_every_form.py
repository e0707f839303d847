"""What the text of a report says, each other form says too."""

import re
from html import unescape

import pytest
from msgspec.structs import replace

from cwm.contract.terms import Scale
from cwm.experiments.plots import strength_plot
from cwm.reports.html import page
from cwm.reports.model import Play, Search
from cwm.reports.sheets import report_rows, sheet
from cwm.reports.table import ranked, render_table
from cwm.reports.text import render
from cwm.storage.outputs import Output
from cwm.storage.pictures import STRENGTH_PLOT

FORMS = {
    "text": lambda report: str(render(report)),
    "page": lambda report: unescape(re.sub("<.*?>", "", page([report]))),
    "ranking": lambda report: page([report, report]).partition("Each module")[0],
    "table": lambda report: str(render_table([report, report])),
    "csv": lambda report: sheet(report_rows([report]), ".csv").decode(),
    "md": lambda report: sheet(report_rows([report]), ".md").decode(),
    "tex": lambda report: sheet(report_rows([report]), ".tex").decode().partition("\n")[2],
}
every_form = pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)


@every_form
def test_a_fitted_term_and_a_stop(form, failed):
    failed.stopped_by = "Ctrl-C"
    failed.state_terms(replace(failed.terms, scale=Scale(7.5, 0), sources={"scale": "fitted"}))
    assert "Ctrl-C" in form(failed) and "payoffs are 7.5" in form(failed)


@every_form
@pytest.mark.parametrize("limits", [(0.281, 0.363), (None, None)])
def test_the_cost_in_payoffs(form, failed, limits):
    failed.play.chips = 0.322, *limits
    assert all(str(figure) in form(failed) for figure in failed.play.chips if figure)


@every_form
def test_a_cost_by_proof(form, failed):
    failed.play, failed.search = Play.proved(600, duel=True), Search.proved()
    assert re.search(r"by proof|from the proof|,yes,", form(failed)) and " 0 games" not in form(failed)


def test_the_page_gives_no_interval_for_the_search(failed):
    assert "95%" not in re.search(r'(?s)data-check="search".*?</section>', page([failed]))[0]


def test_stakes_count_in_the_ranking(failed):
    even, costly = (replace(failed, play=replace(failed.play, cost=cost)) for cost in (0.01, 0))
    costly.play.chips, costly.play.payoff_range = (0.322, 0.281, 0.363), (-2, 2)
    assert ranked([costly, even]) == [even, costly]


def test_a_plot_has_the_stakes_and_the_stop(graded, tmp_path):
    graded.stopped_by, graded.plays[0].chips, graded.plays[1].chips = "Ctrl-C", (1, None, None), (2, 1, 3)
    strength_plot([graded], Output(picture := tmp_path / "costs.svg", STRENGTH_PLOT))
    assert "own payoffs" in picture.read_text() and "stopped by Ctrl-C" in picture.read_text()


def test_no_flag_that_was_given_is_hinted_at(failed, tmp_path):
    failed.play.chips = 0.322, None, None
    assert failed.findings[0].edit
    assert {"--json", "--patch", "--payoff-range"} <= set(str(render(failed)).split())
    failed.repeat_with(payoff_range=(-1, 1))
    given = str(render(failed, tmp_path / "r.json", patched_in=tmp_path / "r.patch"))
    assert {"--json", "--patch", "--payoff-range"}.isdisjoint(given.split())
