"""Hand-written memo dicts.

A memo whose key leaves something out is hidden state, and a real fault. So a module-level dict is dropped only
where the syntax proves that it cannot change an answer: one function uses it, in a standard way, and that
function sees its parameters only through the key.
"""

import ast
import re
from collections.abc import Iterator
from weakref import WeakSet

#: The ways to use a memo M with the key K, for a function's statements as `ast.unparse` writes them.
_HIT = r"(if K in M:\n +return M\[K\]|(?P<v>\w+) = M\.get\(K\)\nif (?P=v) is not None:\n +return (?P=v))\n"
_FILL = r"if K not in M:\n(    [^M\n]*\n)*    M\[K\] = [^M\n]*\nreturn M\[K\]"
_GET = (
    r"(?P<v>\w+) = M\.get\(K\)\nif (?P=v) is None:\n(    [^M\n]*\n)*"
    r"    (M\[K\] = (?P=v)|(?P=v) = M\[K\] = [^M\n]*|M\[K\] = (?P=v) = [^M\n]*)\nreturn (?P=v)"
)
_STORE = r"(?m)^(?P<gap> *)M\[K\] = (?:(?P<v>-?\w+)\n(?P=gap)return (?P=v)|[^M\n]*\n(?P=gap)return M\[K\])$"
_M, _K = "\0", "\1"
_MEMOISED: WeakSet[ast.AST] = WeakSet()


def had_memo(node: ast.AST) -> bool:
    return node in _MEMOISED


def harmless_memos(tree: ast.Module) -> set[str]:
    """The module's dicts that cannot change an answer, as long as no global and no stored result is changed."""
    return {name for name, _, _ in _memos(tree)}


def drop_memos(tree: ast.Module) -> None:
    """Make each provable memo a local, empty dict of its function."""
    for name, function, key in list(_memos(tree)):
        # tuple() keeps all of a list, but not of a dict
        checks = [
            f"if not isinstance({text}, (list, tuple, str)): raise" for text, copied in _parts(key) if copied
        ]
        start = ast.parse("\n".join([*checks, f"{name} = {{}}"]))
        for node in ast.walk(start):
            ast.copy_location(node, function.body[0])
        function.body[:0] = start.body
        _MEMOISED.add(function)


def _memos(tree: ast.Module) -> Iterator[tuple[str, ast.FunctionDef, ast.expr]]:
    """Each provable memo, with its function and its key."""
    shared = _reached_in_other_files(tree)
    for name in (name for name in _empty_dicts(tree) if name not in shared):
        users = [node for node in tree.body if _uses(node, name)]
        for function in users if len(users) == 2 else []:
            if not isinstance(function, ast.FunctionDef) or function.name in _run_before_play(tree):
                continue
            in_body = sum(len(_uses(statement, name)) for statement in function.body)
            if in_body == len(_uses(function, name)) and (key := _proven_key(function, name)):
                yield name, function, key


def _run_before_play(tree: ast.Module) -> set[str]:
    """The names that the top level or a deal may call. What these store may be stale, or have been changed."""
    renamed = {node.name for node in ast.walk(tree) if isinstance(node, ast.alias) and node.asname}
    names, known = {"initial_state", "initial_states", *renamed}, 0
    calls_at_top = {
        node: any(isinstance(part, ast.Call) for part in ast.walk(node))
        for node in tree.body
        if not isinstance(node, ast.FunctionDef | ast.ClassDef) and not _is_main_block(node)
    }
    while known < len(names):
        known = len(names)
        for node in tree.body:
            found = {part.id for part in ast.walk(node) if isinstance(part, ast.Name)}
            found |= _reached_in_other_files(node)
            defined = found if node in calls_at_top else {getattr(node, "name", "")}
            if calls_at_top.get(node) or defined & names:
                names |= found
    return names


def _reached_in_other_files(tree: ast.AST) -> set[str]:
    """The names that are imported, or read as attributes."""
    nodes = (node for node in ast.walk(tree) if isinstance(node, ast.Attribute | ast.alias))
    return {node.attr if isinstance(node, ast.Attribute) else node.name for node in nodes}


def _is_main_block(node: ast.stmt) -> bool:
    return isinstance(node, ast.If) and ast.unparse(node.test) == "__name__ == '__main__'" and not node.orelse


def _empty_dicts(tree: ast.Module) -> Iterator[str]:
    for node in tree.body:
        match node:
            case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(ast.Name(name), _, ast.expr() as value):
                if ast.unparse(value) in ("{}", "dict()"):
                    yield name


def _uses(node: ast.AST, name: str) -> list[ast.Name]:
    return [part for part in ast.walk(node) if isinstance(part, ast.Name) and part.id == name]


def _proven_key(function: ast.FunctionDef, memo: str) -> ast.expr | None:
    body, nodes = function.body[ast.get_docstring(function) is not None :], list(ast.walk(function))
    keys = [node.slice for node in nodes if isinstance(node, ast.Subscript) and _spells(node.value, memo)]
    if not keys or any(isinstance(node, ast.Yield | ast.YieldFrom | ast.Try | ast.Global) for node in nodes):
        return None
    key = keys[0]
    match body[0]:
        case ast.Assign([ast.Name(name)], value) if _spells(key, name):
            key, body = value, body[1:]
            if _uses(key, memo) or any(isinstance(node, ast.NamedExpr) for node in ast.walk(key)):
                return None
            if any(not isinstance(use.ctx, ast.Load) for node in body for use in _uses(node, name)):
                return None
    return key if _covers(key, function, body) and _is_standard(body, memo, keys[0]) else None


def _spells(node: ast.expr, name: str) -> bool:
    return isinstance(node, ast.Name) and node.id == name


def _parts(key: ast.expr) -> Iterator[tuple[str, bool]]:
    """The names and fields that a key holds whole, and whether each goes through tuple()."""
    for part in key.elts if isinstance(key, ast.Tuple) else [key]:
        copied = isinstance(part, ast.Call) and _spells(part.func, "tuple") and len(part.args) == 1
        match part.args[0] if copied and isinstance(part, ast.Call) else part:
            case (ast.Name() | ast.Subscript(ast.Name(), ast.Constant())) as inner:
                yield ast.unparse(inner), copied


def _covers(key: ast.expr, function: ast.FunctionDef, body: list[ast.stmt]) -> bool:
    """Whether the body reads the parameters only as whole parts of the key, and never rebinds them."""
    parts = dict(_parts(key))
    nodes = [part for node in body for part in ast.walk(node)]
    covered = {
        inner
        for node in nodes
        if isinstance(node, ast.Name | ast.Subscript)
        and isinstance(node.ctx, ast.Load)
        and ast.unparse(node) in parts
        for inner in ast.walk(node)
    }
    parameters = {part.arg for part in ast.walk(function.args) if isinstance(part, ast.arg)}
    return all(node in covered for node in nodes if isinstance(node, ast.Name) and node.id in parameters)


def _is_standard(body: list[ast.stmt], memo: str, key: ast.expr) -> bool:
    """Whether a hit gives just what the miss that stored it gave."""
    text = re.sub(rf"\b{memo}\b", _M, "\n".join(map(ast.unparse, body)))
    bare = ", ".join(map(ast.unparse, key.elts)) if isinstance(key, ast.Tuple) else ast.unparse(key)
    for place in ("M[{}]", "M.get({})", " {} in M", " {} not in M"):
        for spelled in (ast.unparse(key), bare):
            text = text.replace(place.replace("M", _M).format(spelled), place.replace("M", _M).format(_K))
    hit, fill, get, store = (form.replace("M", _M).replace("K", _K) for form in (_HIT, _FILL, _GET, _STORE))
    if re.fullmatch(fill, text) or re.fullmatch(get, text):
        return True
    start = re.match(hit, text)
    return bool(start) and _M not in re.sub(store, "", text[start.end() if start else 0 :])
