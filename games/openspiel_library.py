"""Building openspiel_step.cpp against the installed wheel of OpenSpiel, which ships its headers."""

import ctypes
import os
import platform
import shlex
import shutil
import subprocess
import sys
from contextlib import suppress
from functools import cache
from hashlib import sha256
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory

import pyspiel

from cwm.contract import abi, trail
from cwm.contract.copies import private_copy
from cwm.contract.errors import CwmError
from cwm.contract.files import cache_folder, write_atomically

_SOURCE = Path(__file__).with_name("openspiel_step.cpp")
_BUILD_SECONDS = 300
#: Run in a process of its own, so that a library which does not fit the wheel crashes nothing else.
_TRIAL = """
import ctypes, sys, pyspiel
from cwm.contract.copies import private_copy
library, words = ctypes.PyDLL(private_copy(open(sys.argv[1], "rb").read())), (ctypes.c_int64 * 64)()
library.cwm_open.restype = ctypes.c_void_p
context = ctypes.c_void_p(library.cwm_open(b"nim", None, None, words, 0, 0))
printed = str(pyspiel.load_game("nim").new_initial_state()).encode()
sys.exit(library.cwm_put(context, words, None, 0, printed))
"""


@cache
def library() -> ctypes.PyDLL | str:
    """The step's library, or why there is none. A confined worker inherits the answer from the fork server."""
    stem = _stem()
    # Loading a damaged library can end the process, so its name holds its checksum.
    with suppress(OSError):
        for path in cache_folder().absolute().glob(f"{stem}-*.so"):
            with suppress(OSError):
                if path.stem.endswith(_checksum(code := path.read_bytes())):
                    return _load(code)
    try:
        with TemporaryDirectory(prefix="cwm-") as folder:
            code = _build(Path(folder)).read_bytes()
        with suppress(OSError):
            cache_folder().mkdir(parents=True, exist_ok=True)
            write_atomically(cache_folder() / f"{stem}-{_checksum(code)}.so", code)
        return _load(code)
    except CwmError as error:
        return str(error)
    except (OSError, ValueError, subprocess.TimeoutExpired) as error:
        return f"the C++ step for OpenSpiel could not be built: {error}"


def _load(code: bytes) -> ctypes.PyDLL:
    """From a copy, since the cache and the temporary folder may both be mounted noexec."""
    return ctypes.PyDLL(private_copy(code))


def _stem() -> str:
    """What the library's file is named for: all that goes into it, and the file that it is linked to."""
    recipe = repr((pyspiel.__file__, platform.machine(), _flags(), _SOURCE.read_bytes()))
    return f"openspiel-{pyspiel.__version__}-{_checksum(recipe.encode())}"


def _checksum(content: bytes) -> str:
    return sha256(content).hexdigest()[:24]


def _flags() -> list[str]:
    """The compiler's options, which carry our constants and the names of the trail's functions."""
    constants = {name: value for name, value in vars(abi).items() if name.isupper() and type(value) is int}
    constants |= {name: getattr(trail, name) for name in ("CALLER", "FUNCTION", "CALLS")}
    constants |= {name.upper(): index for index, name in enumerate(trail.FUNCTIONS)}
    # C++ has no literal for the lowest word.
    defined = [f"-DCWM_{name}=({value + 1}LL-1)" for name, value in constants.items()]
    return ["-std=c++20", "-O2", "-DNDEBUG", "-w", "-shared", "-fPIC", *defined]


def _build(folder: Path) -> Path:
    compiler = shlex.split(os.environ.get("CXX", "")) or ["c++"]
    if not shutil.which(compiler[0]):
        raise CwmError(
            f"there is no C++ compiler ({compiler[0]} was not found). With one, OpenSpiel's games run natively, "
            "often over ten times as fast"
        )
    package, built = Path(str(files("open_spiel"))), folder / "step.so"
    # The wheel has the JSON library only as a single header, and its own headers look for it elsewhere.
    (json := folder / "open_spiel" / "json").mkdir(parents=True)
    (json / "include").symlink_to(package / "json" / "single_include")
    includes = [f"-I{place}" for place in (folder, package.parent, package / "abseil-cpp")]
    link = ["-undefined", "dynamic_lookup"] if sys.platform == "darwin" else [pyspiel.__file__]
    _run("could not be built", *compiler, *_flags(), *includes, _SOURCE, *link, "-o", built)
    _run("does not work", sys.executable, "-P", "-c", _TRIAL, built)
    return built


def _run(failure: str, *command: str | Path) -> None:
    done = subprocess.run(
        command, stdin=subprocess.DEVNULL, capture_output=True, errors="replace", timeout=_BUILD_SECONDS
    )
    if done.returncode:
        errors = (line.strip() for line in done.stderr.splitlines() if "error" in line.lower())
        reason = next(errors, f"exit status {done.returncode}")
        raise CwmError(f"the C++ step for OpenSpiel {failure}: {reason[:300]}")
