"""From what a user calls some rules to their origin."""

import os
import re
from collections.abc import Iterable
from pathlib import Path

from cwm import games
from cwm.contract.errors import SetupError
from cwm.contract.values import plain
from cwm.dialects.common.recognise import named_dialect
from cwm.loader.imports import imported_files, read_source, source_text
from cwm.loader.origin import Origin, Source, Spec


def locate(spec: Spec, max_bytes: int = 1_000_000, folders: Iterable[Spec] = ()) -> Origin:
    """Read a file and those that it imports, or pass a game's name through.

    `folders` are searched after the file's own. A file that can hold no module raises Fault.
    """
    name, places = os.fspath(spec), list(map(Path, folders))
    if missing := next((place for place in places if not os.path.isdir(place)), None):  # noqa: PTH112
        raise SetupError(f"--path takes a folder, and {missing} is none")
    if isinstance(spec, Source):  # it imports as if it lay in the first folder
        text = source_text(spec.text.encode(errors="surrogatepass"), max_bytes, "the text", "utf-8-sig")
        found = imported_files(places[0] / Path(name).name, text, places, max_bytes) if places else ((), "")
        return Origin(plain(name), text, *found)
    if "\n" in name and not os.path.lexists(name):
        raise SetupError(
            f"there is no file {name!r:.60}. If that is a module's text, give it as cwm.Source(text)"
        )
    if ".py" not in name:  # a file may well be called "connect4 (1).py"
        if isinstance(spec, str) and (dialect := named_dialect(name)):
            return Origin(plain(dialect.spec(name)), data=dialect.data(name))
        if re.fullmatch(r"\w+\s*(\(.*)?", name) and not os.path.lexists(name):
            games.find(name)  # raises, and suggests the game that was meant
    call = ""
    if not os.path.lexists(name) and (parts := re.fullmatch(r"(.+?\.py):(.+)", name)):
        name, call = parts.groups()
    text = read_source(Path(name), max_bytes)
    return Origin(plain(name), text, *imported_files(Path(name), text, places, max_bytes), plain(call))
