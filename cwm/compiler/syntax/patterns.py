"""The match statement."""

import ast
from collections.abc import Callable, Mapping, Sequence
from functools import partial

from cwm.compiler.emitting import flow, numbers, variables
from cwm.compiler.emitting.emitter import Emitter, Label
from cwm.compiler.errors import Unsupported
from cwm.compiler.inference.values import Const, Dyn, Operand
from cwm.compiler.operations import attributes, iteration, operators, sameness, subscripts
from cwm.compiler.syntax import conditions


def match(c: Emitter, node: ast.Match, block: Callable[[list[ast.stmt]], None]) -> None:
    subject, done = c.evaluate(node.subject), Label()

    def choose(case: ast.match_case, otherwise: Label) -> None:
        _match(c, case.pattern, subject, otherwise)
        for name in sorted({getattr(part, "name", None) or "" for part in ast.walk(case.pattern)} - {""}):
            variables.bind(c, name, c.env.pop((0, f"{name} in a pattern")))
        if case.guard:
            conditions.go_on_if(c, case.guard, otherwise)
        block(case.body)

    flow.jump(c, start := Label())
    for case in node.cases:
        flow.arm(c, start, done, partial(choose, case, later := Label()))
        start = later
    flow.arm(c, start, done, lambda: None)
    flow.land(c, done)


def _match(c: Emitter, pattern: ast.pattern, subject: Operand, otherwise: Label) -> None:
    """Go on if a pattern matches. Its names are bound only once the whole of it has."""

    def need(condition: Operand) -> None:
        flow.go_on_if(c, operators.truth(c, condition), otherwise)

    def narrowed(test: Operand) -> Operand:
        need(test)
        return c.narrow(*test.implies[0][:2]) if isinstance(test, Dyn) else subject

    def need_class(cls: Operand) -> Operand:
        return narrowed(c.run(isinstance, subject, cls))

    match pattern:
        case ast.MatchValue(value):
            need(operators.compare(c, "eq", subject, c.evaluate(value)))
        case ast.MatchSingleton(constant):
            need(sameness.identical(c, subject, Const(constant)))
        case ast.MatchAs(name=name) | ast.MatchStar(name):
            if inner := getattr(pattern, "pattern", None):
                _match(c, inner, subject, otherwise)
            if name:
                c.env[0, f"{name} in a pattern"] = subject
        case ast.MatchOr([*others, last]):
            matched = Label()
            for option in others:
                flow.reach(c, matched, partial(_match, c, option, subject, failed := Label()))
                if not failed.edges:
                    break
                flow.land(c, failed)
            else:
                flow.reach(c, matched, lambda: _match(c, last, subject, otherwise))
            flow.land(c, matched)
        case ast.MatchSequence(parts):
            sequence = narrowed(flow.among(c, subject, lambda kind: _is_sequence(kind.cls)))
            star = next((index for index, part in enumerate(parts) if isinstance(part, ast.MatchStar)), None)
            wanted = Const(len(parts) - (star is not None))
            need(numbers.compare(c, "eq" if star is None else "ge", operators.size(c, sequence), wanted))
            for part, item in zip(parts, iteration.unpack(c, sequence, len(parts), star), strict=True):
                _match(c, part, item, otherwise)
        case ast.MatchMapping(keys, parts, None):
            mapping = need_class(Const(Mapping))
            for key, part in zip([c.evaluate(key) for key in keys], parts, strict=True):
                need(operators.contains(c, mapping, key))
                _match(c, part, subscripts.get_item(c, mapping, key), otherwise)
        case ast.MatchClass(named, parts, names, keyword_parts) if isinstance(
            cls := c.evaluate(named), Const
        ):
            instance = need_class(cls)
            if cls.value in (int, bool, float, str, list, tuple, dict) and len(parts) == 1 and not names:
                return _match(c, parts[0], instance, otherwise)
            if len(positional := getattr(cls.value, "__match_args__", ())) < len(parts):
                c.give_up()
            for name, part in zip([*positional[: len(parts)], *names], parts + keyword_parts, strict=True):
                _match(c, part, attributes.attribute(c, instance, name), otherwise)
        case _:
            raise Unsupported("this pattern")
    return None


def _is_sequence(cls: type) -> bool:
    return issubclass(cls, Sequence) and not issubclass(cls, str | bytes | bytearray)
