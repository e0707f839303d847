"""The guess of the true state must play as that does, though it may have a tuple for a list, or the like."""

from collections.abc import Hashable, Iterable

from cwm.contract.cursor import Cursor
from cwm.contract.rules import Action, Rules, State
from cwm.contract.values import brief, plain
from cwm.pairing.pair import Pair

#: The most pairs of states that are compared from one guess, and from all.
_MOST_AT_ONCE, _MOST_IN_ALL = 2000, 20_000


def require_playable(pair: Pair, real: Cursor, guesses: Iterable[State]) -> None:
    """Play on from both in every way, for as long as their states can be told apart. Raises ModuleFault."""
    rules, key = real.rules, real.rules.key(real.state)
    if (guess := next((each for each in guesses if rules.key(each) == key), None)) is None:
        return
    sound: set[Hashable] = rules.derived.setdefault("playable guesses", set())
    waiting, met = [(guess, real.state, tuple[Action, ...]())], set[Hashable]()
    for imagined, state, moves in waiting:
        names = rules.identity(imagined), rules.identity(state)
        if names[0] == names[1] or names in sound or names in met:
            continue
        if moves[1:] and (len(met) >= _MOST_AT_ONCE or len(sound) >= _MOST_IN_ALL):
            pair.doubt(
                "inference", "infer_states writes states in another form, and not all were played out."
            )
            break
        met.add(names)
        if (got := _answers(rules, imagined)) != (expected := _answers(rules, state)):
            what = next(what for what in expected if got.get(what) != expected[what])
            after = f"after {brief(list(moves))} " * bool(moves)
            message = (
                f"gives {brief(plain(guess))} with other types than a game has, such as a list for a tuple. "
                f"From there, {after}{what} otherwise"
            )
            raise rules.fault("infer_states", "knowledge", message, got=plain(guess))
        for action in () if rules.is_terminal(state) else rules.legal_actions(state):
            waiting.append(
                (rules.apply_action(imagined, action), rules.apply_action(state, action), (*moves, action))
            )
    sound |= met if len(sound) < _MOST_IN_ALL else set()


def _answers(rules: Rules, state: State) -> dict[str, object]:
    over = rules.is_terminal(state)
    last = {"it pays": rules.returns(state)} if over else {"it lists actions": rules.legal_actions(state)}
    return {"it moves": rules.key(state), "it ends": over, **last}
