"""Findings as a pytest file that needs the module and cwm, but not the game.

Whatever comes from a report enters the generated code through `repr`, so it stays data.
"""

import os
import re
import zlib
from collections.abc import Iterator
from pathlib import Path
from textwrap import indent
from typing import Any

import msgspec
from msgspec.structs import replace

from cwm.contract.finding import UNCHECKED, Finding
from cwm.contract.settings import Settings
from cwm.contract.terms import Terms
from cwm.contract.values import ranking
from cwm.reports.finding_text import headline
from cwm.reports.model import Report
from cwm.reports.words import inert

_HEADING = '"""Regression tests written by cwm. Each fails until the fault that it names is mended."""'
_HELPERS = ("as_json", "expect", "expect_close", "expect_in_any_order", "ranking")
_LIMITS = ("max_call_seconds", "max_memory_mib", "max_source_bytes")
_STARTS = ("initial_state", "initial_states", "get_initial_state")
_DEATHS = ("timeout", "memory", "crash")
_WIDTH = 100


def testable(report: Report) -> list[Finding]:
    """The findings that can become tests. A built-in game has no file to mend, and a play cost needs the game."""
    findings = [
        f for f in report.findings if f.kind != UNCHECKED and f.reason not in ("costs", "recorded odds")
    ]
    return findings if report.module.source is not None else [f for f in findings if f.kind == "load"]


def pytest_source(reports: list[Report], destination: Path) -> str:
    """A test for each finding. Modules are found from `destination`, so the two can move together."""
    parts, faulty = [], [report for report in reports if testable(report)]
    for index, report in enumerate(faulty, 1):
        module = f"MODULE_{index}" if faulty[1:] else "MODULE"
        file, *keywords = _arguments(report, destination.resolve().parent)
        parts.append(f"{module} = Module({', '.join([file, 'beside=__file__', *keywords])})")
        for number, finding in enumerate(testable(report), 1):
            words = [*[index] * bool(faulty[1:]), number, finding.function, finding.kind]
            name = re.sub(r"\W", "_", "_".join(map(str, words)), flags=re.ASCII)
            body = "\n".join([ascii(inert(headline(finding))), *_statements(report, _as_stored(finding))])
            parts.append(f"@{module}.checks\ndef test_{name}(rules):\n{indent(body, '    ')}")
    tests = "\n\n\n".join(parts)
    helpers = ", ".join(["Module", *(name for name in _HELPERS if re.search(rf"(?<![\w.]){name}\(", tests))])
    source = f"{_HEADING}\n\nfrom cwm.testing import {helpers}\n\n{tests}\n\n\n"
    return source + seal_of(source.encode())


def seal_of(source: bytes) -> str:
    """The last line, which shows whether anybody has edited the others."""
    return f"# cwm may replace this file until you edit it. {zlib.crc32(source):08x}\n"


def _arguments(report: Report, folder: Path) -> Iterator[str]:
    """Those of `cwm.testing.Module` that are not its defaults."""

    def beside(name: str | Path) -> str:
        return os.path.relpath(Path(name).absolute(), folder)

    terms, subjects = report.terms or Terms(), filter(None, (report.module, report.actions))
    reading = replace(terms.module, dealt=False, rewards="step" if terms.module.rewards == "step" else None)
    lacks_views = any(
        each.kind == "missing" and each.function in ("observation", "infer_states")
        for each in report.findings
    )
    found_in = (
        each
        for subject in subjects
        for each in subject.folders
        if each != Path(subject.name).absolute().parent
    )
    keywords = {
        "hidden": terms.hidden or lacks_views,
        "folding": terms.folding,
        "horizon": terms.horizon and terms.horizon.moves,
        "supplies": msgspec.to_builtins(terms.supplies),
        "reading": msgspec.to_builtins(reading),
        "actions": report.actions and beside(report.actions.name),
        "path": list(dict.fromkeys(map(beside, found_in))),
    }
    limits = {name: getattr(report.settings, name) for name in _LIMITS}
    keywords |= {name: limit for name, limit in limits.items() if limit != getattr(Settings(), name)}
    yield repr(beside(report.module.name) + report.module.spec.removeprefix(report.module.name))
    yield from (f"{name}={value!r}" for name, value in keywords.items() if value)


def _as_stored(finding: Finding) -> Finding:
    """With strings for keys, whether or not it has been through a file."""
    return msgspec.json.decode(msgspec.json.encode(finding), type=Finding)


def _statements(report: Report, finding: Finding) -> Iterator[str]:
    if finding.reason == "set order":
        yield "for rules in rules.in_each_set_order():"
        yield indent("\n".join(_statements(report, replace(finding, kind="mismatch", reason=None))), "    ")
    elif finding.kind == "missing" or finding.function == "import":
        yield "assert rules.players  # it has loaded, and has all its functions"
    elif finding.reason == "reset":
        yield "rules.expect_clean_reset()"
    elif finding.reason == "game odds" and report.terms and finding.arguments:
        terms, shown = report.terms, _wrapped(finding.arguments)
        yield f"odds = rules.odds_of({shown}, scale={terms.scale[:]}, sees={terms.same_observations})"
        yield f"expect_close([odds], [{finding.expected!r}], tolerance={abs(finding.expected - finding.got) / 4:.3g})"
    elif finding.reason == "deal odds" and finding.arguments:
        yield f"expect_close([rules.deal_odds().get({repr(finding.arguments[0])!r}, 0)], [{finding.expected!r}])"
    elif finding.kind == "mismatch" and type(finding.expected) is int and not finding.frames:
        counted = "rules.players" if finding.function in ("returns", "get_rewards") else "rules.deal_odds()"
        yield f"expect(len({counted}), {finding.expected!r})"
    elif finding.function in _STARTS and finding.kind != "nondeterministic":
        yield "deals = as_json(rules.starts())"
        yield "assert as_json(rules.initial_state()) in deals"
        if finding.expected is not None:
            yield f"assert {finding.expected!r} in deals"
        if finding.kind == "mismatch" and finding.got is not None and finding.arguments is not None:
            yield f"assert {finding.got!r} not in deals"
    else:
        yield from _in_play(report, finding)


def _in_play(report: Report, finding: Finding) -> Iterator[str]:
    deal, actions = finding.deal if finding.opening is None else finding.opening, finding.actions
    starts = f"rules.starts({'' if deal is None else repr(deal)})"
    if finding.imagined:
        starts, actions = repr([finding.imagined.state]), actions[finding.imagined.after :]
    moves = _wrapped(actions)
    if finding.kind == "knowledge" and (assertion := _knowledge(finding)):
        yield f"start, actions = {starts}[0], {moves}"
        yield assertion
    elif finding.function == "value_function":
        yield f"rules.expect_values(rules.along({starts}, {moves}))"
    elif finding.function == "resample_history":
        yield f"rules.expect_resampling(rules.along({starts}, {moves}))"
    elif finding.kind == "nondeterministic":
        yield f"rules.expect_steady(lambda rules: {starts}, {moves})"
    elif finding.kind == "endless":
        yield f"rules.expect_end({starts}[0], {moves}, plies={report.settings.max_plies!r})"
    elif finding.kind not in ("repeated", *_DEATHS) and (assertion := _assertion(report, finding)):
        yield _reach(report, finding) or f"state = rules.play({starts}[0], {moves})"
        yield assertion
    else:  # no right answer is known, and the mending may close this path
        yield f"for state in {f'rules.along({starts}, {moves})' if finding.frames else 'rules.random_states(2000)'}:"
        yield "    rules.answers(state)"


def _knowledge(finding: Finding) -> str | None:
    """That players know what they should after `actions`. None where the contract's own demands are enough."""
    state = "rules.play(start, actions)"
    match finding.reason, finding.arguments:
        case "leaks" | "leaks off turn" | "blinds", [viewer, deal, actions]:
            # The first part is all that the player has seen, and the second what they saw on their own turns.
            part, relation = int(finding.reason == "leaks"), "!=" if finding.reason == "blinds" else "=="
            other = f"rules.knowledge({viewer!r}, rules.starts({deal!r})[0], {_wrapped(actions)})[{part}]"
            return f"assert rules.knowledge({viewer!r}, start, actions)[{part}] {relation} {other}"
        case "peeks", _:
            return f"rules.expect_blind({state})"
        case "omits history", _:
            return f"assert {finding.expected!r} in rules.resampled({state}, range(20_000))"
        case "misfit", [player]:
            return f"rules.expect_fitting({state}, {player!r})"
        case "has truth" | "stray guess", list(players):
            guess = repr(finding.got) if finding.reason == "stray guess" else f"as_json({state})"
            return f"assert all({guess} not in rules.inferred({state}, player) for player in {players!r})"
    return None


def _reach(report: Report, finding: Finding) -> str | None:
    """The position spelled out, where a deal's board does not say who begins or a recorded game is an excerpt."""
    if report.settings.layout != "same" or not finding.arguments:
        return None
    subject, *rest = finding.arguments
    if finding.function == "infer_states":
        return f"seen = {subject!r}"
    if finding.deal is None and report.game:
        return None
    if finding.function == "apply_action" and rest:
        return f"state = rules.apply_action({subject!r}, {rest[0]!r})"
    return f"state = {subject!r}"


def _odds(expected: dict[str, float]) -> str:
    return (
        "odds = dict(zip(rules.actions(state), rules.chance_weights(state)))\n"
        f"expect_close([odds.get(action, 0) for action in {list(expected)!r}], {list(expected.values())!r})"
    )


def _assertion(report: Report, finding: Finding) -> str | None:
    """That the module gives the game's answer about `state`, if that answer is known in the module's terms."""
    expected, same_layout = finding.expected, report.settings.layout == "same"
    player = (finding.arguments or [None])[-1]
    match finding.reason:
        case "turn":
            return f"expect(rules.current_player(state), {expected!r})"
        case "draw odds":
            return _odds(expected)
        case "lacks action":
            return f"assert {str(expected[0])!r} in rules.actions(state)"
        case "offers action":
            return f"assert {str(finding.got)!r} not in rules.actions(state)"
    if finding.kind == "illegal":  # an action that it lacks is among the moves
        return "rules.answers(state)"
    match finding.function, expected:
        case "is_terminal" | "get_current_player", bool():
            return f"expect(rules.is_terminal(state), {expected!r})"
        case "get_legal_actions" | "get_chance_outcomes", dict():
            return _odds(expected)
        case "legal_actions" | "get_legal_actions", list():
            return f"expect_in_any_order(rules.actions(state), {_wrapped(list(map(str, expected)))})"
        case "returns" | "get_rewards", dict():
            return _payoffs(report, list(expected.values()), finding)
        case "returns", None if finding.kind == "mismatch":
            return "assert rules.is_terminal(state) or not any(rules.returns(state).values())"
        case "apply_action", dict() if same_layout:
            return f"rules.expect_state(state, {expected!r})"
        case "observation", _ if same_layout and expected is not None:
            return f"expect(rules.observation(state, {player!r}), {expected!r})"
        case "infer_states", list() if same_layout:
            return f"expect_in_any_order(rules.infer_states(seen, {player!r}), {_wrapped(expected)})"
    return None


def _payoffs(report: Report, expected: list[float], finding: Finding) -> str:
    """In a layout of its own, a module that is mended may pay on another scale than was fitted to it."""
    paid, is_own = "rules.returns(state).values()", report.settings.layout == "own"
    if is_own and isinstance(finding.got, dict) and ranking(finding.got.values()) != ranking(expected):
        return f"expect(ranking({paid}), ranking({expected!r}))"
    return f"expect_close({paid}, {expected!r})"


def _wrapped(items: list[Any]) -> str:
    """A list's literal, in lines of a readable length."""
    rows = [""]
    for item in map(repr, items):
        if rows[-1] and len(rows[-1] + item) > _WIDTH:
            rows.append("")
        rows[-1] += f"{item}, "
    return "[\n" + "".join(f"    {row.rstrip()}\n" for row in rows) + "]" if rows[1:] else repr(items)
