"""Whether two values are one object."""

from enum import Enum

from cwm.compiler.emitting import flow
from cwm.compiler.emitting.emitter import Emitter
from cwm.compiler.errors import Unsupported
from cwm.compiler.inference.kinds import INT, Kind
from cwm.compiler.inference.values import FALSE, Closure, Const, Lazy, Operand
from cwm.compiler.operations.folding import is_immutable


def identical(c: Emitter, a: Operand, b: Operand) -> Operand:
    """The `is` operator. Where CPython's answer depends on what it happens to share, there is none."""
    if isinstance(a, Const) and isinstance(b, Const) and not is_immutable(a.value):
        return Const(a.value is b.value)
    x, y = c.image.type_of(a), c.image.type_of(b)
    shared = [kind for kind in x.kinds if kind in y.kinds]
    if not shared:
        return FALSE
    if any(kind.cls in (int, float, str) for kind in shared):
        raise Unsupported("`is` on numbers or strings")
    for kind in shared:
        if kind.cls in (frozenset, Closure, Lazy) or (kind.layout == "sequence" and kind.cls is not list):
            raise Unsupported("`is` on immutable values")
    for subject, other in ((a, y), (b, x)):
        if other.kind and other.kind.layout == "single":
            return flow.among(c, subject, shared.__contains__)
    for site in x.sites | y.sites:
        if site.sealed:
            raise Unsupported("`is` on a cached result")
        if not site.frozen and site.kind.is_compound:
            site.told_apart.set(True)
    return c.flag(f"icmp eq i64 {c.word(a)}, {c.word(b)}")


def equal_words(c: Emitter, a: Operand, b: Operand) -> Operand | None:
    """Equality as one comparison, where the values are equal only if their words are."""
    x, y = c.image.type_of(a), c.image.type_of(b)
    kinds = {*x.kinds, *y.kinds}
    if kinds == {INT}:
        return None
    for site in x.sites | y.sites:
        if not (site.kind is INT or _is_unique(site.kind) or (site.kind.cls is str and site.frozen)):
            return None
    mixed = [kind.cls for kind in kinds if issubclass(kind.cls, int | str)]
    if len(mixed) > 1 and any(issubclass(cls, Enum) for cls in mixed):
        return None
    if any(one.kind and one.kind.layout == "single" for one in (x, y)) or set(x.kinds).isdisjoint(y.kinds):
        return identical(c, a, b)
    if isinstance(a, Const) and isinstance(b, Const):
        return Const(a.value == b.value)
    if x.kind and x.kind is y.kind:
        return c.flag(f"icmp eq {x.llvm} {c.raw(a)}, {c.raw(b)}")
    return c.flag(f"icmp eq i64 {c.word(a)}, {c.word(b)}")


def _is_unique(kind: Kind) -> bool:
    if issubclass(kind.cls, Enum):
        return kind.layout == "struct" and not hasattr(kind.cls.__eq__, "__code__")
    return kind.cls is type(None)
