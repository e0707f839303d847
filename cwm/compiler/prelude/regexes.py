"""Regular expressions, whose patterns must be constants. CPython does the matching, once for each text."""

import re

from cwm.compiler.prelude.texts import TEXTS, ask
from cwm.compiler.primitives.control import by_kind, each, give_up, is_int
from cwm.compiler.primitives.heap import at, size, wrap
from cwm.compiler.primitives.markers import models, replaces, static

_GROUPS = tuple[str | None, ...] | None
_ROWS = list[tuple[str, ...]]


def _groups(pattern, method, text):
    found = getattr(pattern, method)(text)
    return found and (found[0], *found.groups())


_group_number = static(lambda pattern, name: pattern.groupindex.get(name))
_has_groups = static(lambda pattern: pattern.groups > 1)
_compiled = static(lambda pattern, flags: re.compile(pattern, flags))


def _match(pattern, method, text):
    groups = ask(_groups, _GROUPS, pattern, method, text)
    return None if groups is None else wrap(re.Match, pattern, groups)


@models(re.Pattern)
class Pattern:
    def match(self, text, /):
        return _match(self, "match", text)

    def fullmatch(self, text, /):
        return _match(self, "fullmatch", text)

    def search(self, text, /):
        return _match(self, "search", text)

    def findall(self, text, /):
        return ask(re.findall, _ROWS if _has_groups(self) else TEXTS, self, text)[:]

    def split(self, text, /):
        return ask(re.split, TEXTS, self, text)[:]

    def sub(self, new, text, /):
        return ask(re.sub, str, self, new if isinstance(new, str) else give_up("this use of sub"), text)


@models(re.Match)
class Match:
    def __getitem__(self, name):
        number = name if is_int(name) else _group_number(by_kind(at(self, 0), lambda one: one), name)
        return at(self, 1)[number] if number is not None and number >= 0 else give_up()

    def group(self, name=0, /, *more):
        return tuple([self[one] for one in each((name, *more))]) if size(more) else self[name]

    def groups(self):
        return at(self, 1)[1:]


replaces(re.compile)(lambda pattern, flags=0: _compiled(pattern, flags))
replaces(re.match)(lambda pattern, text, flags=0, /: _compiled(pattern, flags).match(text))
replaces(re.fullmatch)(lambda pattern, text, flags=0, /: _compiled(pattern, flags).fullmatch(text))
replaces(re.search)(lambda pattern, text, flags=0, /: _compiled(pattern, flags).search(text))
replaces(re.findall)(lambda pattern, text, flags=0, /: _compiled(pattern, flags).findall(text))
replaces(re.split)(lambda pattern, text, /: _compiled(pattern, 0).split(text))
replaces(re.sub)(lambda pattern, new, text, /: _compiled(pattern, 0).sub(new, text))
