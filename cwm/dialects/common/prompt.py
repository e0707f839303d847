"""The contract of either dialect, told to a language model."""

import re
from collections.abc import Iterable, Iterator
from typing import Literal

from msgspec import Struct

Dialect = Literal["board", "string"]

# A statement is one line. `without_contract` knows it by its opening, so a rewording keeps that.
_OPENING = 24
_MODULE = "Write one Python module that uses only the standard library and defines these functions at its top level."
_PURE = """\
They must be pure: no randomness{}, no input or output, no state kept between calls, and no change to an argument."""
_BOARD = """\
A state is a dict with exactly the keys "board", a flat list of ints, and "current_player".
The players are the ints 1 and 2, and every action is an int."""
_STRING = """\
A state is any dict of your own design, and every action is a string.
The players are ints that count from 0.
Every random event, such as a roll or the dealing of a card, is an action of chance."""
_PLAYERS = "The number of players is {}."
_FROM_BOARD = """\
The rules above count players from 1: their player 1 is your player 0, and their player 2 is your player 1.
An action that they give as a number is that number as a string, such as "0".
Their board, and what they say of inferring states or of whose turn it is after the end, need not be in your module."""
_DEALT = (
    "Where they speak of deals, open the game with actions of chance that make one. Name those as you like."
)
_SAME_LAYOUT = "States are compared number for number, so keep to the layout of the rules{}."
_OWN_BOARD = "The layout of a state is yours within that shape: only what follows from the board's numbers is compared."
_OWN_LAYOUT = "The layout of a state is free: only what follows from it is compared."
_PICTURES = (
    "A sample's positions are pictures, which you need not copy. They may count the players in another way."
)
_ACTIONS = "Actions must be exactly the game's, named as in the sample games, and payoffs on their scale."
_AFTER_DEAL = "The sample games begin after the deal, so they show no action of chance."
_BOARD_FUNCTIONS = """
- initial_state() gives the first state.
- legal_actions(state) gives the list of legal actions, each once, and none after the end.
- apply_action(state, action) gives the new state after a legal action.
- is_terminal(state) gives True if the game is over, and False otherwise.
- returns(state) gives {1: payoff, 2: payoff}, both 0 before the end."""
_DEALS = "- initial_states() gives the list of all the deals, which are equally likely. The first state is one of them."
_VIEWS = """\
- observation(state, player) gives the board as that player sees it: a list with -1 for what is hidden.
- infer_states(obs, player) gives the list of all the full states that fit that observation, each with the
  current player that its board implies."""
_STRING_FUNCTIONS = """
- get_initial_state() gives the first state, before any action of chance.
- get_current_player(state) gives the player to move, -1 if it is chance, or -4 if the game is over.
- get_legal_actions(state) gives the list of legal actions, each once: for chance its outcomes, and after the end none.
- get_chance_outcomes(state) gives a dict of those outcomes' probabilities. It is needed only if they differ.
- apply_action(state, action) gives the new state after a legal action.
- get_rewards(state) gives a list with a number for each player: at the end their total payoff, and before it 0.
- get_observations(state) gives a list with what each player sees, as plain data: all that the game shows, no more.
- get_player_name(player) gives a name for a player."""
_RESAMPLE = """\
- resample_history(history, player) gives a list of all the actions from the start, chance's too, that fits what
  that player has seen. `history` has a pair (observation, action) for each of their turns, and its last action is
  None. This function alone may use `random`: it picks what they have not seen, by its true odds."""
_IF_HIDDEN = "Define what follows only if the rules hide something from a player."

_TITLE, _SAMPLES = "# The contract", "# Sample games"


class Contract(Struct, frozen=True, kw_only=True):
    """What a module will be held to. None stands for what no reference tells."""

    dialect: Dialect = "board"
    players: int | None = None
    hidden: bool | None = None
    #: Whether a game can start from more than one state.
    deals: bool = False
    #: Whether the reference's states are boards.
    boards: bool | None = None

    @property
    def same_layout(self) -> bool:
        return self.dialect == "board" and bool(self.boards)

    def text(self, *, sampled: bool) -> str:
        """`sampled` says whether sample games come with it."""
        return "\n".join([*self._terms(sampled), *self._functions()])

    def _terms(self, sampled: bool) -> Iterator[str]:
        board = self.dialect == "board"
        resamples, dealt = not board and self.hidden is not False, not board and self.boards and self.deals
        yield from (
            _MODULE,
            _PURE.format(" outside resample_history" * resamples),
            _BOARD if board else _STRING,
        )
        if self.players and not board:
            yield _PLAYERS.format(self.players)
        if self.boards and not board:
            yield _FROM_BOARD
        if dealt:
            yield _DEALT
        if self.same_layout:
            yield _SAME_LAYOUT.format(" and the sample games" * sampled)
            return
        yield _OWN_BOARD if board else _OWN_LAYOUT
        if sampled:
            yield from (_PICTURES, _ACTIONS, *[_AFTER_DEAL] * bool(dealt))

    def _functions(self) -> Iterator[str]:
        board = self.dialect == "board"
        yield _BOARD_FUNCTIONS if board else _STRING_FUNCTIONS
        if board and self.deals:
            yield _DEALS
        if self.hidden is None:
            yield f"\n{_IF_HIDDEN}\n"
        if self.hidden is not False:
            yield from [_DEALS] * (board and not self.deals) + [_VIEWS if board else _RESAMPLE]


def handout(name: str, rules: str, contract: Contract, samples: list[str]) -> str:
    """What `cwm games GAME` prints."""
    games = "\n\n".join(samples)
    text = f"# The rules of {name}\n\n{rules}\n\n{_TITLE}\n\n{contract.text(sampled=bool(samples))}"
    return text + f"\n\n{_SAMPLES}\n\n```\n{games}\n```" * bool(samples)


def without_contract(text: str) -> str:
    """The rules in a handout. Whatever a user has added to it stays, wherever it stands."""
    title = re.search(rf"\n{_TITLE}\n\s*(?={_MODULE[:_OPENING]})", text)  # bridge has a contract too
    if not title:
        return text
    rules = re.sub("^# The rules of .*", "", text[: title.start()])
    rest = re.sub(rf"(?ms)^{_SAMPLES}\n\n```$.*?^```$", "", text[title.end() :], count=1)
    added = "\n".join(_additions(rest.split("\n")))
    return f"{rules.strip()}\n\n{added.strip()}".strip()


def _additions(lines: list[str]) -> Iterator[str]:
    """The lines that are not the contract's. It says each thing once, and states its terms before its functions."""
    contracts = (
        Contract(),
        Contract(boards=True),
        Contract(dialect="string", players=2, boards=True, deals=True),
    )
    terms = _openings(line for each in contracts for line in each._terms(sampled=True))
    unmet = terms | _openings(line for each in contracts for line in each._functions())
    for line in lines:
        if (opening := line[:_OPENING]) in unmet:
            unmet -= {opening} if opening in terms else {opening, *terms}
        else:
            yield line


def _openings(statements: Iterable[str]) -> set[str]:
    return {line[:_OPENING] for statement in statements for line in statement.split("\n") if line}
