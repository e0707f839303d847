"""Names of actions that differ only in how they are written: "(0, 1)" and "(0,1)", "7" and 7, "face 4" and "4"."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping
from typing import Any

from cwm.contract.errors import CwmError
from cwm.contract.rules import Action, State
from cwm.contract.terms import Folding, Reading
from cwm.contract.values import natural_key
from cwm.dialects.common.adapters import Spelling

#: Entries of `Reading.outcomes`.
Patterns = tuple[tuple[str, str], ...]

DECIMAL = re.compile(r"0|-?[1-9][0-9]{0,17}")
_WORD = r"(?<![^\W_])-\d+|\d+|[^\W\d_]+"
_SLOT = "{}"
_FOLDS: dict[Folding | None, Callable[[str], str]] = {
    None: str,
    "spaces": lambda name: "".join(name.split()),
    "letter case": str.casefold,
    "spaces and letter case": lambda name: "".join(name.split()).casefold(),
}
_CARDS = {"j": "j", "jack": "j", "q": "q", "queen": "q", "k": "k", "king": "k", "a": "a", "ace": "a"}
RANKS = {"j": 11, "q": 12, "k": 13, "a": 14}
#: Cards in one word, as in "JQ" or "Kh".
_HAND = re.compile("(?:[JQKA][shdcSHDC]?)+")
_SUIT = re.compile("[shdc]|(?:spade|heart|diamond|club)s?")


class Renaming(Spelling):
    """What one side's actions are called under some terms."""

    def __init__(self, reading: Reading, folding: Folding | None) -> None:
        self._numbers, self._folding = reading.numbers, folding
        self._outcomes = [(_as_regex(pattern), name) for pattern, name in reading.outcomes]
        self.changes_names = bool(folding or reading.numbers or reading.outcomes)

    def name(self, action: Action, chance: bool) -> Action:
        if not isinstance(action, str):
            return action
        name = _FOLDS[self._folding](self._outcome(action) if chance else action)
        return int(name) if self._numbers and DECIMAL.fullmatch(name) else name

    def names(self, state: State, actions: list[Action], *, chance: bool) -> list[Action]:
        names, first = super().names(state, actions, chance=chance), dict[Action, Action]()
        for name, action in zip(names, actions, strict=True):
            if (other := first.setdefault(name, action)) != action:
                raise CwmError(
                    f"the two sides' actions differ in {self._folding or 'how they are written'}, but so do "
                    f"{other!r} and {action!r}, which are different moves. Give a translation with --actions FILE.py"
                )
        return names

    def _outcome(self, action: str) -> str:
        for regex, name in self._outcomes:
            if match := regex.fullmatch(action):
                return " ".join(match.groups()) if regex.groups else name
        return action


def _as_regex(pattern: str) -> re.Pattern[str]:
    return re.compile(f"({_WORD})".join(map(re.escape, pattern.split(_SLOT))))


def folding_for(mine: Collection[Action], true: Collection[Action], so_far: Folding | None) -> Folding | None:
    """The least folding under which two lists share the most actions, while each keeps its own apart."""

    def shared(folding: Folding | None) -> int:
        renaming = Renaming(Reading(), folding)
        lists = [{renaming.name(action, False) for action in each} for each in (mine, true)]
        apart = list(map(len, lists)) == [len(set(mine)), len(set(true))]
        return len(lists[0] & lists[1]) if apart else -1

    return max(
        [so_far, *(folding for folding in _FOLDS if folding and (so_far or "") in folding)], key=shared
    )


def patterns_for(mine: Collection[Action], true: Collection[Action]) -> tuple[Patterns, Patterns] | None:
    """For each side, what strips chance's outcomes to the words that both use for them. None if they share too few."""
    (my_pattern, my_words), (true_pattern, true_words) = _telling_words(mine), _telling_words(true)
    true_names = {meaning(words): words for words in true_words.values()}
    shared = {
        name: true_names[meaning(words)] for name, words in my_words.items() if meaning(words) in true_names
    }
    if len(shared) < max(min(len(mine), len(true)) / 2, 2) or len(set(shared.values())) < len(shared):
        return None
    of_game = _stripping(true_pattern, true_words)
    if all(my_words[name] == words for name, words in shared.items()):
        return _stripping(my_pattern, my_words), of_game
    return tuple(shared.items()), of_game


def swapped_outcome(paired: Mapping[Action, Action]) -> tuple[Action, Action] | None:
    """Given which outcome does what which does on the other side: a pair of which the first has another's name."""
    if not paired:
        return None
    (_, mine), (_, true) = _telling_words(paired), _telling_words(paired.values())
    if {*map(meaning, mine.values())} != {*map(meaning, true.values())}:
        return None
    pairs = ((name, paired[name]) for name in in_order_of_rank(paired))
    return next(
        ((name, other) for name, other in pairs if meaning(mine[str(name)]) != meaning(true[str(other)])),
        None,
    )


def _telling_words(outcomes: Collection[Action]) -> tuple[str | None, dict[str, str]]:
    """The pattern that all of some outcomes have, if there is one; and for each, the words that tell it apart."""
    pieces = {str(name): re.split(f"({_WORD})", str(name)) for name in in_order_of_rank(outcomes)}
    if len({tuple(parts[::2]) for parts in pieces.values()}) == 1:
        varies = [len(set(column)) > 1 for column in zip(*pieces.values(), strict=True)]
        first = next(iter(pieces.values()))
        pattern = "".join(_SLOT if differs else part for part, differs in zip(first, varies, strict=True))
        telling = ((name, zip(parts, varies, strict=True)) for name, parts in pieces.items())
        return pattern, {
            name: " ".join(part for part, differs in parts if differs) for name, parts in telling
        }
    common = set.intersection(*(set(parts[1::2]) for parts in pieces.values()))
    return None, {name: " ".join(w for w in parts[1::2] if w not in common) for name, parts in pieces.items()}


def _stripping(pattern: str | None, words: dict[str, str]) -> Patterns:
    if all(name == stripped for name, stripped in words.items()):
        return ()
    return ((pattern, " ".join([_SLOT] * pattern.count(_SLOT))),) if pattern else tuple(words.items())


def words_in(text: str) -> list[str]:
    """Cards that are written as one word come apart, so "Kh" has two."""
    pieces = (list(word) if _HAND.fullmatch(word) else [word] for word in re.findall(_WORD, text))
    return [word for piece in pieces for word in piece]


def meaning(words: str) -> str:
    """The same text for "King" and "K"."""
    return " ".join(_CARDS.get(word, word) for word in words.casefold().split())


def in_order_of_rank(names: Iterable[Action]) -> list[Action]:
    return sorted(names, key=rank_of)


def rank_of(name: Any) -> Any:
    """A key for the natural order of outcomes: by their numbers and ranks, and then by the alphabet."""
    return _numbers_and_words(name)[0], natural_key(name)


def is_ranked(openings: Iterable[Iterable[Action]]) -> bool:
    """Whether some lists of outcomes differ only in numbers and cards, so that their order means something."""

    def wording(name: Action) -> tuple[str, ...]:
        numbers, words = _numbers_and_words(name)
        return tuple(word for word in words if not (numbers and _SUIT.fullmatch(word)))

    return len({tuple(map(wording, opening)) for opening in openings}) <= 1


def _numbers_and_words(name: Action) -> tuple[list[float], list[str]]:
    """Jack, queen, king and ace are the numbers after ten."""
    words = [str(RANKS.get(_CARDS.get(word, ""), word)) for word in map(str.casefold, words_in(str(name)))]
    numbers = [word for word in words if word[-1].isdecimal()]
    return list(map(float, numbers)), [word for word in words if word not in numbers]
