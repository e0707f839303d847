"""Modules of more than one file: finding the files that a module imports, and importing them from their text."""

import ast
import builtins
import os
import re
import sys
import warnings
from collections.abc import Callable, Collection, Iterator, Sequence
from importlib.util import decode_source, resolve_name
from io import BytesIO, TextIOWrapper
from itertools import accumulate, takewhile
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

from cwm.contract.errors import CwmError, ModuleFault
from cwm.contract.values import plain
from cwm.loader.replies import code_in


class File(NamedTuple):
    """A file that a module imports."""

    #: The dotted name by which it is imported.
    module: str
    path: str
    text: str
    #: The number of its first line, where the numbers run on from the module's own text through its files.
    first_line: int

    @property
    def package(self) -> str:
        """What its relative imports start from."""
        return self.module if Path(self.path).stem == "__init__" else self.module.rpartition(".")[0]


def with_files(message: str, files: Sequence[File]) -> str:
    """A message in which each "line 40" that lies in an imported file has become "line 3 of lines.py"."""

    def placed(match: re.Match[str]) -> str:
        line = int(match[1])
        file = next((file for file in reversed(files) if file.first_line <= line), None)
        return f"line {line - file.first_line + 1} of {file.path}" if file else match[0]

    return re.sub(r"\bline (\d{1,9})(?=[:)])", placed, message)


def read_source(path: Path, max_bytes: int, called: str = "the file") -> str:
    """A file's text. One that can hold no module raises Fault."""
    try:
        with path.open("rb") as file:
            content = file.read(max_bytes + 1)
    except OSError as error:
        raise CwmError(f"cannot read {path}: {error.strerror}") from None
    return source_text(content, max_bytes, called)


def source_text(content: bytes, max_bytes: int, called: str, encoding: str | None = None) -> str:
    """Without an `encoding`, the content may name its own."""
    if len(content) > max_bytes:
        raise ModuleFault("import", "load", f"is refused: {called} is over the limit of {max_bytes:,} bytes")
    try:
        return TextIOWrapper(BytesIO(content), encoding).read() if encoding else decode_source(content)
    except (SyntaxError, UnicodeError, LookupError) as error:
        message = f"fails: {called} is not UTF-8 text ({error}). Save it as UTF-8"
        raise ModuleFault("import", "load", message) from None


def imported_files(
    path: Path, text: str, folders: Sequence[Path], max_bytes: int
) -> tuple[tuple[File, ...], str]:
    """The files that a module imports, however indirectly, and the name by which they would import it.

    They are looked for beside it, in `folders`, and above the package that it is in. None of them is run.
    """
    main = path.absolute()
    packages = list(takewhile(lambda folder: (folder / "__init__.py").is_file(), main.parents))
    if packages and packages[-1].parent.name in ("site-packages", "dist-packages"):
        packages = []  # what is installed is imported as usual
    above = [package.parent for package in packages[-1:]]
    dotted = [*(package.name for package in reversed(packages)), main.stem]
    files: dict[str, File] = {}
    home, waiting = "", list(_imports(code_in(text), ".".join(dotted[:-1])))
    line = text.count("\n") + 3
    for name in waiting:
        top = name.partition(".")[0]
        if name in files or top in sys.stdlib_module_names or top == "cwm":
            continue
        found = _find(name, above if packages and top == dotted[0] else [main.parent, *folders, *above])
        if found is None:
            continue
        shown = plain(os.path.relpath(found) if not path.is_absolute() else str(found))
        file = File(name, shown, read_source(found, max_bytes, shown), line)
        wanted = list(_imports(code_in(file.text), file.package))
        if name == found.stem and name in wanted:  # a chess.py that imports chess means the library
            continue
        if os.path.isfile(main) and found.samefile(main):  # noqa: PTH113 (never raises)
            home = name
        else:
            files[name] = file
            waiting += wanted
            line += file.text.count("\n") + 2
    return tuple(files.values()), ".".join(dotted) if packages and dotted[0] in files else home


def _find(name: str, folders: Sequence[Path]) -> Path | None:
    places = (folder.joinpath(*name.split(".")) for folder in folders)
    candidates = (file for place in places for file in (place / "__init__.py", place.with_suffix(".py")))
    return next(filter(os.path.isfile, candidates), None)


def _imports(code: str, package: str) -> Iterator[str]:
    """Each name that some code may import as a module, after those of its packages."""
    try:
        with warnings.catch_warnings(action="ignore"):
            nodes: list[ast.AST] = [ast.parse(code)]
    except (SyntaxError, ValueError, RecursionError, MemoryError):  # running it will say so
        return
    for node in nodes:
        match node:
            case ast.Import(aliases):
                yield from (name for alias in aliases for name in _lineage(alias.name))
            case ast.ImportFrom(module, aliases, level) if level <= package.count(".") + 1:
                base = _absolute(module or "", package, level)
                yield from (name for alias in aliases for name in _lineage(f"{base}.{alias.name}"))
            case ast.If() if is_skipped_on_import(node):
                nodes += node.orelse
            case ast.FunctionDef("main") | ast.expr():
                pass
            case _:
                nodes += ast.iter_child_nodes(node)


def is_skipped_on_import(branch: ast.If) -> bool:
    return ast.unparse(branch.test).endswith(("__name__ == '__main__'", "TYPE_CHECKING"))


def _absolute(name: str, package: str, level: int) -> str:
    """Outside any package, one dot means the module's own folder."""
    return name if level == 1 and not package else resolve_name("." * level + name, package)


def _lineage(name: str) -> list[str]:
    return list(accumulate(filter(None, name.split(".")), "{}.{}".format))


class Importer:
    """Gives one program its own files as modules, which no other code in the process sees by their names."""

    def __init__(self, prefix: str, packages: dict[str, str], run: Callable[[str, ModuleType], None]) -> None:
        """`packages` has, by the name of each file, the package that it is in or is. `run` fills a file's module."""
        self._prefix, self._packages, self._run = prefix, packages, run
        self._names: Collection[str] = {"", *(name for file in packages for name in _lineage(file))}
        self.modules: dict[str, ModuleType] = {}

    def load(self, name: str) -> ModuleType:
        parent, _, child = name.rpartition(".")
        if parent and name not in self.modules:
            self.load(parent)
        if name in self.modules:
            return self.modules[name]
        if name not in self._names:
            raise ModuleNotFoundError(f"No module named {name!r}")
        self.modules[name] = module = ModuleType(f"{self._prefix}.{name}".rstrip("."))
        sys.modules.setdefault(module.__name__, module)  # dataclasses and enums look themselves up there
        vars(module).update(__builtins__=vars(builtins) | {"__import__": self._import})
        # Some modules add their own folder to sys.path.
        module.__file__ = f"/no/folder/of/its/own/{name or 'rules'}.py"
        try:
            if name in self._packages:
                self._run(name, module)
        except BaseException:
            if sys.modules[module.__name__] is self.modules.pop(name):
                del sys.modules[module.__name__]
            raise
        if parent:
            setattr(self.modules[parent], child, module)
        return module

    def _import(
        self, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> ModuleType:
        if level:
            importing = globals["__name__"].removeprefix(self._prefix).lstrip(".")
            name = _absolute(name, self._packages[importing], level)
        elif name.partition(".")[0] not in self._names:
            return builtins.__import__(name, globals, locals, fromlist)
        module = self.load(name) if name else ModuleType(self._prefix)
        for member in fromlist or ():
            if (inner := f"{name}.{member}".lstrip(".")) in self._names and not hasattr(module, member):
                setattr(module, member, self.load(inner))
        return module if fromlist else self.load(name.partition(".")[0])
