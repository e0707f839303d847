"""Telling the dialect of a name, of a script's functions or of its class."""

import inspect
import pkgutil
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from functools import cache, partial
from importlib import import_module
from pathlib import Path
from typing import Any, Literal, TypeVar

from cwm.contract.errors import CwmError
from cwm.contract.rules import Rules
from cwm.contract.terms import Horizon, Supplies
from cwm.contract.trail import Trail
from cwm.contract.values import read_call
from cwm.dialects.common.dialect import ClassDialect, Dialect, FunctionDialect, NamedDialect
from cwm.dialects.common.drawing import Drawing, draws
from cwm.dialects.common.interface import Supply, Unfit
from cwm.dialects.common.wrappers import CutOff
from cwm.loader.generators import scripted
from cwm.loader.guard import Guard
from cwm.loader.origin import Origin
from cwm.loader.script import Script
from cwm.loader.tape import Tape

Sort = TypeVar("Sort", FunctionDialect, ClassDialect, NamedDialect)


@dataclass(frozen=True)
class Recognised:
    """Rules whose top level has run, and of which nothing has been asked."""

    name: str
    dialect: Dialect
    guard: Guard
    script: Script | None = None
    #: What the module has taken from its reference.
    supplies: Supplies = field(default_factory=Supplies)

    def rules(self, hidden: bool | None = None, horizon: Horizon | Literal["own"] | None = "own") -> Rules:
        """`hidden` is whether the game hides anything, if that is known, and `horizon` where it is cut off."""
        rules = self._with_draws(self._bare(hidden))
        rules.horizon = horizon = rules.horizon if horizon == "own" else horizon
        return CutOff(rules, horizon) if horizon else rules

    def unsampled(self) -> Rules:
        """Rules that can be played before it is known how many sample games they can afford."""
        return Drawing(self._bare(False), self.guard)

    def _bare(self, hidden: bool | None) -> Rules:
        if isinstance(self.dialect, NamedDialect):
            return self.dialect.rules(self.name, self.guard, hidden)
        assert self.script
        with scripted(Tape()):
            return self.dialect.rules(self.name, self.script, hidden)

    def _with_draws(self, rules: Rules) -> Rules:
        """Boards and guesses of the module's own cannot go with draws. They are given up only if it is seen to draw."""
        if rules.is_environment:
            return Drawing(rules, self.guard)
        if rules.draws_a_deal or not (line := self.script and self.script.draws_in_play):
            return rules
        drawing = Drawing(rules, self.guard)
        if (rules.layout or rules.has_own_guesses) and not draws(drawing):
            self.guard.doubts["purity"] = f"It can draw at random (line {line}), though no sample game did."
            return rules
        if rules.has_own_guesses:
            self.guard.doubts["inference"] = (
                "Its own guesses at what is hidden cannot repeat its draws. Planners replay games instead."
            )
        return drawing


def recognise(
    origin: Origin, trail: Trail, side: int = 0, set_order: int = 0, supply: Callable[[], Supplies] = Supplies
) -> Recognised:
    """`supply` is asked only for a class that lacks something to be a game, or leaves it open."""
    if origin.text is None:
        dialect = named_dialect(origin.name)
        assert dialect
        return Recognised(origin.name, dialect, Guard("", trail, side))
    script, offer = Script(origin, trail, side, set_order), Supply(supply)
    written_as = _adopt_class(origin, script, offer) or _function_dialect(origin.name, script)
    return Recognised(origin.name, written_as, script.guard, script, offer.taken)


def named_dialect(name: str) -> NamedDialect | None:
    return next((dialect for dialect in dialects(NamedDialect) if dialect.spec(name)), None)


def dialects(sort: type[Sort]) -> list[Sort]:
    return [dialect for dialect in _declared() if isinstance(dialect, sort)]


@cache
def _declared() -> list[Dialect]:
    files = (each.name for each in pkgutil.iter_modules([str(Path(__file__).parents[1])]) if not each.ispkg)
    return [dialect for name in files for dialect in import_module(f"cwm.dialects.{name}").DIALECTS]


def _function_dialect(name: str, script: Script) -> FunctionDialect:
    dialect = max(dialects(FunctionDialect), key=partial(_share, script.namespace))
    has_code = any(callable(value) and script.defines(value) for value in script.namespace.values())
    if has_code and not any(function in script.namespace for function in dialect.required):
        raise _unknown_shape(name)
    return dialect


def _unknown_shape(name: str) -> CwmError:
    shapes = [f"the functions {', '.join(dialect.required)}" for dialect in dialects(FunctionDialect)]
    shapes += [f"{dialect.called}, with {dialect.looks_for}" for dialect in dialects(ClassDialect)]
    return CwmError(
        f"{name} is not in a shape that cwm knows, so it was not judged. It was searched for:\n  "
        + "\n  ".join(shapes)
        + "\nGive it one of these: a subclass, or a few functions in a file beside it, may call what it has"
    )


def _adopt_class(origin: Origin, script: Script, supply: Supply) -> ClassDialect | None:
    """Where a script's rules are a class, have an object of it answer."""
    name, call = origin.name, origin.call
    chosen, arguments, keywords = read_call(call) if call else (_only_class(name, script), [], {})
    if chosen is None:
        return None
    if not isinstance(kind := script.namespace.get(chosen), type):
        raise CwmError(f"{name} has no class {chosen}")
    if not _is_game(kind):
        raise _unknown_shape(f"{name}:{chosen}")
    if dialect := class_dialect(kind):
        arguments, keywords = dialect.arguments(kind, script, (arguments, keywords))
        script.guard.notes.add(f"{call or chosen} is read as {dialect.called}.")
    _require_arguments(name, kind, arguments, keywords)
    try:
        wrap = dialect and dialect.study(partial(kind, *arguments, **keywords), script.guard, supply)
    except Unfit as error:
        raise CwmError(f"{name} was not judged: {chosen} {error}") from None

    def make(namespace: dict[str, Any]) -> object:
        create = partial(namespace[chosen], *arguments, **keywords)
        return wrap(create) if wrap else create()

    script.delegate(make, dialect.methods if dialect else {})
    return dialect


def _require_arguments(name: str, kind: type, arguments: list[Any], keywords: dict[str, Any]) -> None:
    has_own_init = inspect.isfunction(inspect.getattr_static(kind, "__init__"))
    signature = inspect.signature(kind) if has_own_init else inspect.Signature()
    try:
        signature.bind(*arguments, **keywords)
    except TypeError as error:
        wanted = ", ".join(f"{parameter}=..." for parameter in signature.parameters)
        raise CwmError(
            f"cannot set {kind.__name__} up: {error}. Write it as '{name}:{kind.__name__}({wanted})'"
        ) from None


def _only_class(name: str, script: Script) -> str | None:
    """Bases are passed over, and so are imported classes where the file defines one itself."""
    found = {
        key: value
        for key, value in script.namespace.items()
        if isinstance(value, type) and script.defines(value) and _is_game(value)
    }
    if not found or any(_share(script.namespace, dialect) == 1 for dialect in dialects(FunctionDialect)):
        return None
    bases = {base for kind in found.values() for base in kind.__mro__[1:]}
    names = {kind: key for key, kind in found.items() if kind not in bases}
    own = [key for kind, key in names.items() if kind.__module__ == script.module.__name__]
    candidates = own or list(names.values())
    first, *others = [key for key in candidates if not _wraps_another(found[key])] or candidates
    if others:
        raise CwmError(
            f"{name} has several games: {', '.join([first, *others])}. Choose one, as in {name}:{first}"
        )
    return first


def _wraps_another(kind: type) -> bool:
    return any(base.__name__.endswith("Wrapper") for base in kind.__mro__[1:])


def class_dialect(kind: type) -> ClassDialect | None:
    fitting = [dialect for dialect in dialects(ClassDialect) if dialect.fits(kind)]
    return max(fitting, key=lambda dialect: dialect.rank, default=None)


def _is_game(kind: type) -> bool:
    starting = (dialect for dialect in dialects(FunctionDialect) if hasattr(kind, dialect.required[0]))
    return class_dialect(kind) is not None or any(_share(dir(kind), dialect) >= 0.5 for dialect in starting)


def _share(defined: Collection[str], dialect: FunctionDialect) -> float:
    """How much of a dialect is defined. All have apply_action, which tells nothing."""
    telling = [name in defined for name in dialect.required if name != "apply_action"]
    return sum(telling) / len(telling)
