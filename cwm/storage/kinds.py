"""The kinds of output that are text, and how a file is known to be one."""

import re
from typing import BinaryIO

import msgspec

from cwm.reports import latex, patch
from cwm.reports.regression import seal_of
from cwm.reports.sheets import FORMATS
from cwm.storage.outputs import Kind
from cwm.storage.reports import MAX_REPORT_BYTES

_Object = dict[str, msgspec.Raw]


def content_of(file: BinaryIO) -> bytes:
    """As much of a file as is read to recognise it."""
    return file.read(MAX_REPORT_BYTES)


def _has_fields(content: bytes, fields: str, shape: object = _Object) -> bool:
    """Whether some JSON is an object with a format number and these fields, or a list of such."""
    try:
        stored = msgspec.json.decode(content, type=shape)
    except (msgspec.MsgspecError, UnicodeError, RecursionError):
        return False
    items = stored if isinstance(stored, list) else [stored]
    return bool(items) and all(item.keys() >= {"format", *fields.split()} for item in items)


def _json(name: str, fields: str, shape: object = _Object) -> Kind:
    return Kind(name, lambda file: _has_fields(content_of(file), fields, shape))


def _opening(name: str, pattern: bytes) -> Kind:
    return Kind(name, lambda file: re.match(pattern, content_of(file)))


def _table(name: str, columns: str, added: str = "") -> Kind:
    """A file that holds one table and nothing else. Only CSV keeps the columns marked ? when they are empty.

    The `added` columns may be empty too, and the tables of earlier releases lack them.
    """

    def headings(separator: str) -> str:
        return "".join(
            f"(?:{column.rstrip('?').replace('_', ' ')}(?:{separator})?){'?' * column.endswith('?')}"
            for column in (*columns.split(), *(f"{each}?" for each in added.split()))
        )

    names = ",".join(columns.replace("?", "").split()) + f"(?:,{','.join(added.split())})?" * bool(added)
    csv = names + r"\n(.+\n)+"
    markdown = r"\| " + headings(r" \| ") + r" \|\n(\| ---:? )+\|\n(\| .* \|\n)+"
    tex = re.escape(latex.PREFACE) + names + r"\n\\begingroup.*\n(.+\n)+\\end\{tabular\}\\endgroup\n"
    ruled = r" \\\\\n\\hline\n(.* \\\\\n)+\\hline\n\\end\{tabular\}\n"
    tex_without_preface = r"\\begin\{tabular\}\{[lr]+\}\n\\hline\n" + headings(" & ") + ruled
    pattern = f"{csv}|{markdown}|{tex}|{tex_without_preface}".encode()
    return Kind(name, lambda file: re.fullmatch(pattern, content_of(file)), FORMATS)


def _is_recording(file: BinaryIO) -> bool:
    """Whether every line is spelled as cwm spells it, with the games numbered in order from 0."""
    game = -1
    while line := file.readline(MAX_REPORT_BYTES):
        start = re.match(rb'\{"format":\d+,"game":(\d{1,18}),"', line)
        if not start or int(start[1]) not in (game, game + 1):
            return False
        game = int(start[1])
    return True


def _is_unedited_test(file: BinaryIO) -> bool:
    """Tests that stand alone, as earlier releases wrote them, have no seal and are known by how they open."""
    content = content_of(file).replace(b"\r\n", b"\n")
    source = content.removesuffix(b"\n").rpartition(b"\n")[0] + b"\n"
    stands_alone = re.match(rb'"""Regression tests written by cwm\..*mended\.\n', content)
    return content == source + seal_of(source).encode() or bool(stands_alone)


def _is_transcript(file: BinaryIO) -> bool:
    return _has_fields(file.readline(MAX_REPORT_BYTES), "model purpose prompt reply")


_RESULT = "name title case quick seed rows"
_FIGURES = "quantity case ours low? high? paper? paper_low? paper_high? basis"
#: A patch from before the preface: it changes Python files line for line, with nothing that git or diff would add.
_BARE_PATCH = (
    rb'(--- "?a/(?P<file>.+\.py"?)\n\+\+\+ "?b/(?P=file)\n'
    rb"(@@ -(?P<lines>\d+,([4-9]|\d\d+)) \+(?P=lines) @@\n((?!--- )[-+ \\].*\n)++)+)+\Z"
)

REPORT = _json("a report of checks", "verdict module engine settings versions", _Object | list[_Object])
DANGER = _json("a result of cwm danger", "gate_games rarity play_cost danger curve", _Object | list[_Object])
COVERAGE = _json("a result of cwm coverage", "game games delta perfect_recall gate_bound")
EXPERIMENT = _json("the result of an experiment", _RESULT)
REPRODUCTION = _json("a result of cwm reproduce", _RESULT, list[_Object])
RECORDING_SUMMARY = _json("a result of cwm record", "game games lines seed")
SYNTHESIS = _json("a result of cwm synth", "outcome attempts recipe usage")
JUDGEMENT = _json("a result of cwm judge", "modules separation usage")
COMPETENCE = _json("a result of cwm competence", "competent cells recipe usage")

REPORT_TABLE = _table(
    "a table of checks",
    "module game? verdict gate? search? states_on_module? states_on_game? "
    "simulations? games? cost? low? high? confidence? inconclusive? finding?",
    "payoff_cost payoff_cost_low payoff_cost_high by_proof stopped_by assumed",
)
DANGER_TABLE = _table(
    "a table of danger",
    "module? game? gate_games danger danger_low danger_high rarity rarity_low rarity_high "
    "cost cost_low cost_high simulations?",
    "required_n payoff_danger payoff_danger_low payoff_danger_high payoff_cost payoff_cost_low payoff_cost_high "
    "exploitability assumed target_danger intervals",
)
COVERAGE_TABLE = _table(
    "a table of coverage",
    "game games delta perfect_recall over info_sets? min_reach? branching? depth? min_deal? loose_n? tight_n? "
    "least_n? miss_bound? missed_share? gate_bound error_mass any_strategy_bound? horizon? too_big?",
)
EXPERIMENT_TABLE = _table("the table of an experiment", _FIGURES)
REPRODUCTION_TABLE = _table("a table of experiments", f"experiment {_FIGURES}")

PAGE = _opening(
    "the page of a report",
    rb"<!doctype html>\n(<.*>\n)+:root \{\n  color-scheme: light dark;\n  --page: .*\n  --accent: .* --doubt: ",
)
TESTS = Kind("a file of regression tests", _is_unedited_test)
PATCH = _opening("a patch of edits", re.escape(patch.PREFACE) + b"|" + _BARE_PATCH)
RECORDING = Kind("a file of recorded games", _is_recording)
TRANSCRIPT = Kind("a transcript", _is_transcript)
