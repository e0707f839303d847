"""A finding as text for a terminal."""

from collections.abc import Iterator
from textwrap import wrap

from cwm.contract.finding import Finding
from cwm.contract.values import brief
from cwm.reports.boards import side_by_side
from cwm.reports.model import Report
from cwm.reports.words import count

_SHOWN_LINES, _SHOWN_ROWS, _COLUMNS = 3, 60, 110
_FIRST_MOVES, _LAST_MOVES = 20, 60


def headline(finding: Finding) -> str:
    """What went wrong and when, in a line."""
    subject = "the module" if finding.function == "import" else finding.method or finding.function
    message = finding.message.replace("\n", "\\n")
    if finding.function == "import" and finding.kind != "load":
        message += " on import"
    if finding.kind == "load" and finding.message.startswith("raises"):
        message += ", on import"
    if not finding.frames and not finding.actions:
        return f"{subject} {message}"
    when = f"after {count(len(finding.actions), 'move')}" if finding.actions else "at the start"
    if message.startswith("is wrong: "):
        return f"{subject} is wrong {when}: {message.removeprefix('is wrong: ')}"
    return f"{subject} {message}, {when}"


def finding_lines(report: Report, finding: Finding) -> Iterator[str]:
    """The headline, both sides' position, the way there, and where to mend it."""
    yield f"  {headline(finding)}"
    lines = [*_position(report, finding), *_way(finding), *suspects(report, finding, _SHOWN_LINES)]
    yield from (f"    {line}" for line in lines)


def _position(report: Report, finding: Finding) -> Iterator[str]:
    if not finding.frames:
        return
    last = finding.frames[-1]
    if last.module == last.game or last.game is None:
        rows = (last.module or "").splitlines()
    else:
        alike = report.settings.layout == "same" or any(one.is_drawn_alike for one in finding.frames)
        rows = [row.plain for row in side_by_side(last, _COLUMNS, comparable=alike)]
    rows = [part for row in rows for part in (wrap(row, _COLUMNS) if row[_COLUMNS:] else [row])]
    yield from rows[:_SHOWN_ROWS]
    if rows[_SHOWN_ROWS:]:
        yield f"… and {count(len(rows) - _SHOWN_ROWS, 'more row')}, which cwm replay shows"


def _way(finding: Finding) -> Iterator[str]:
    if finding.deal is not None:
        yield f"deal   {finding.deal}"
    moves = list(map(repr, finding.actions))
    if finding.imagined:
        moves.insert(finding.imagined.after, "(then, in a state that the planner imagined)")
    if len(moves) > _FIRST_MOVES + _LAST_MOVES + 1:
        moves[_FIRST_MOVES:-_LAST_MOVES] = [f"… {len(moves) - _FIRST_MOVES - _LAST_MOVES:,} more …"]
    rows = ["moves "] * bool(moves)
    for move in moves:
        if len(rows[-1]) + len(move) >= _COLUMNS:
            rows.append(" " * 6)
        rows[-1] += f" {move}"
    yield from rows
    match finding.function, finding.arguments:
        case "legal_actions", [{"current_player": int(player)}]:
            yield f"turn   player {player}"
        case "apply_action", [state, action] if finding.reason != "game odds":
            yield f"call   apply_action({brief(state, 1000)}, {brief(action, 1000)})"
    if cause := cause_of(finding):
        yield f"cause  {cause}"
    yield from wrap(finding.account or "", _COLUMNS, initial_indent="why    ", subsequent_indent=" " * 7)
    if finding.revealed:
        yield "This shows once the edits above are made."


def cause_of(finding: Finding) -> str | None:
    """When the module's state went wrong, if that was before its answer did."""
    if finding.cause is None:
        return None
    moves = finding.actions[: finding.cause]
    when = f"at move {len(moves)}, {moves[-1]!r}" if moves else "from the start"
    return f"the module's state {'goes' if finding.edit or finding.account else 'probably goes'} wrong {when}"


def effect(finding: Finding) -> str:
    """What a finding's edit was seen to do."""
    if finding.clears:
        return "with the edits shown, a fresh gate and hunt find nothing wrong"
    return "with this edit, a fresh gate and hunt find this fault gone and no new one"


def suspects(report: Report, finding: Finding, most: int) -> Iterator[str]:
    """The likeliest lines, each after its file and number, and the edit as a diff."""
    for line in finding.lines[:most]:
        where = report.module.where(line)
        if (edit := finding.edit) and edit.line == line:
            yield f"{where} - {edit.old.strip()}"
            yield f"{'':{len(where)}} + {edit.new.strip()}"
            yield f"{'':{len(where)}}   {effect(finding)}"
        else:
            yield f"{where}   {report.module.quote(line).strip()[:200]}"
