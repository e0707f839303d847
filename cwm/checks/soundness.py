"""Questions about one side alone, which no comparison of the two would raise."""

from collections.abc import Hashable
from contextlib import suppress
from random import Random
from typing import Any

from cwm.checks.examine import Witness, examine
from cwm.checks.pair import GAME, Pair, Task, broken_reference
from cwm.contract.errors import Fault
from cwm.contract.rules import Rules, code
from cwm.contract.trail import Path
from cwm.contract.values import brief, frozen, plain

_POSITIONS = 150


def hidden_state(rules: Rules) -> Witness | None:
    """An answer that changes with the order of the questions.

    The checks ask about a state just after making it, when a global that remembers the last call is still right.
    """
    asked: list[tuple[Path, str, tuple[Any, ...], Any]] = []

    def ask(path: Path, method: str, *arguments: Any) -> Any:
        rules.trail.follow(path)
        asked.append((path, method, arguments, getattr(rules, method)(*arguments)))
        return asked[-1][-1]

    deals = rules.initial_states()
    for sample in rules.samples:
        path = Path(sample.deal)
        with suppress(Fault):
            state = deals[sample.deal]
            for action in [*sample.actions, None]:
                over = ask(path, "is_terminal", state)
                ask(path, "returns", state)
                if over or action is None:
                    break
                ask(path, "legal_actions", state)
                for player in rules.players if rules.hidden else ():
                    ask(path, "infer_states", ask(path, "observation", state, player), player)
                state = ask(path := path.then(code(action)), "apply_action", state, action)
        if len(asked) > 4 * _POSITIONS:
            break
    Random(0).shuffle(asked)
    for path, method, arguments, first in asked[: 8 * _POSITIONS]:
        rules.trail.follow(path)
        try:
            again = plain(getattr(rules, method)(*arguments))
        except Fault as fault:
            again = fault.message
        if _summary(again) != _summary(first):
            message = (
                f"is not deterministic: it gave {brief(plain(first))} and, after other calls, {brief(again)}"
            )
            changed = Fault(method, "nondeterministic", message, got=again)
            changed.expected, changed.arguments = plain(first), plain(arguments)
            return Witness.of(changed, path)
    return None


def _summary(answer: Any) -> Hashable:
    return frozen(plain(answer))


def require_sound_reference(pair: Pair, paths: list[Path], samples: int = 0) -> None:
    """Before the module is blamed, see that a user's reference keeps the contract on some paths and games."""
    game = pair.task.game
    if game is None or game.text is None or pair.game.dialect != "board":
        return
    try:
        alone = Pair(Task(game, None, pair.task.settings), pair.trail, GAME)
        paths = [Path(path.deal % len(alone.deals), path.steps) for path in paths]
        if samples:
            paths += [sample.path for sample in pair.game.samples[:samples]]
        witness = next(filter(None, (examine(alone, path) for path in paths)), None)
    except Fault as fault:
        raise broken_reference(game.name, fault) from None
    if witness:
        raise broken_reference(game.name, f"{witness.finding.function} {witness.finding.message}")
