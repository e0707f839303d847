"""Taking from a worker what rules have no need of: resource limits, then Landlock, then seccomp."""

import ctypes
import errno
import fcntl
import os
import resource
import signal
import site
import sys
import sysconfig
import termios
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from msgspec import Struct

#: The whole of a worker's environment.
#: Some libraries cannot be imported without a home folder, even one that is not there.
ENVIRONMENT = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1", "HOME": "/nonexistent"}

NO_MEMORY_LIMIT = "no memory limit"
NO_LANDLOCK = "no Landlock, which guards files"
NO_SECCOMP = "no seccomp, which guards sockets, processes and signals"

# Packages that a worker may read even where they lie outside site-packages, as cwm's own do in a checkout.
_PACKAGES = "cwm cwm.analysis cwm.games cwm.planners llvmlite msgspec numba numpy open_spiel pyspiel scipy"
_SYSTEM_FILES = "/lib /lib64 /usr/lib /usr/lib64 /usr/local/lib /nix/store /etc/ld.so.cache /dev/urandom"

# The system calls that touch nothing but the process itself and what it has open, or only look at a path.
_HARMLESS = """
    access alarm brk clock_getres clock_gettime clock_nanosleep close dup dup2 dup3 exit exit_group faccessat
    fstat futex getcpu getcwd getdents64 getegid geteuid getgid getitimer getpid getppid getrandom
    getrlimit getrusage gettid gettimeofday getuid lseek lstat madvise mbind mmap mprotect mremap
    munmap nanosleep newfstatat pause pipe pipe2 poll ppoll pread64 pselect6 read readlink readlinkat readv
    restart_syscall rseq rt_sigaction rt_sigprocmask rt_sigreturn sched_getaffinity sched_yield select
    set_robust_list setitimer sigaltstack stat sysinfo time times uname write writev
"""
# Harmless too, but an old libseccomp may lack their names. They then stay denied, as workers do without them.
_NEWER = "faccessat2 membarrier statx"
# Given by number, which is the same on x86-64 and ARM, since an old libseccomp lacks the name.
_CLONE3 = 435
_CLONE_THREAD = 0x10000
_PR_SET_PDEATHSIG = 1


class Confinement(Struct, frozen=True):
    """Where a worker's confinement is not what was asked for."""

    #: The layers that the system lacks.
    lacking: tuple[str, ...]
    #: The memory that the user's own `ulimit` leaves the worker, if that is less than was asked for.
    ulimit_mib: int | None


def prepare() -> None:
    """Build the rules that all workers share, so that the fork server does it once."""
    _file_rules()
    _call_rules()


def confine(parent: int, memory: int) -> Confinement:
    """Confine this process, allowing it `memory` more bytes."""
    prepare()
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, ctypes.c_ulong(signal.SIGKILL))
    if os.getppid() != parent:
        os._exit(1)
    os.chdir("/")
    os.environ.clear()
    os.environ.update(ENVIRONMENT)
    sys.dont_write_bytecode = True
    _limit(resource.RLIMIT_CORE, 0)
    _limit(resource.RLIMIT_FSIZE, 0)
    _limit(resource.RLIMIT_NOFILE, 256)
    allowed = _limit_memory(memory)
    layers = {NO_MEMORY_LIMIT: allowed is not None, NO_LANDLOCK: _guard_files()}
    layers[NO_SECCOMP] = _guard_calls(files_guarded=layers[NO_LANDLOCK])
    if not layers[NO_SECCOMP]:
        _limit(resource.RLIMIT_NPROC, 0)
    lacking = tuple(lack for lack, in_place in layers.items() if not in_place)
    return Confinement(lacking, allowed >> 20 if allowed is not None and allowed < memory else None)


def _limit(kind: int, most: int) -> None:
    if (hard := resource.getrlimit(kind)[1]) != resource.RLIM_INFINITY:
        most = min(most, hard)
    resource.setrlimit(kind, (most, most))


def _limit_memory(memory: int) -> int | None:
    """Allow `memory` more bytes. Give how many of them the user's own limits leave.

    Give None without /proc, or where the limit is accepted and not set, as under QEMU.
    """
    try:
        sizes = [
            int(pages) * resource.getpagesize() for pages in Path("/proc/self/statm").read_text().split()
        ]
    except OSError:
        return None
    used = {resource.RLIMIT_AS: sizes[0], resource.RLIMIT_DATA: sizes[5]}
    _limit(resource.RLIMIT_AS, used[resource.RLIMIT_AS] + memory)
    limits = {kind: resource.getrlimit(kind)[0] for kind in used}
    left = (max(most - used[kind], 0) for kind, most in limits.items() if most != resource.RLIM_INFINITY)
    return min(left, default=None)


def _libraries() -> Iterator[Path]:
    """What a worker may read. Of `sys.path` only installed packages count, since it can hold the user's folders."""
    yield from map(Path, _SYSTEM_FILES.split())
    yield from (Path(sys.base_prefix, "lib"), Path(sysconfig.get_path("stdlib")))
    sites = [*site.getsitepackages(), *[site.getusersitepackages()] * bool(site.ENABLE_USER_SITE)]
    yield from map(Path, sites)
    yield from (Path(place) for place in sys.path if place.endswith(("/site-packages", "/dist-packages")))
    for spec in map(find_spec, _PACKAGES.split()):
        for place in (spec.submodule_search_locations or [str(spec.origin)]) if spec else ():
            yield from (Path(place), Path(f"{place}.libs"))
    for folder in filter(None, os.environ.get("LD_LIBRARY_PATH", "").split(":")):
        yield from Path(folder).glob("lib*.so*")


@cache
def _file_rules() -> Any:
    """The Landlock rules, or None where there is no Landlock."""
    try:
        from py_landlock import AccessFs, Landlock, LandlockError
    except ImportError:
        return None
    try:
        rules = Landlock(strict=False).add_path_rule(
            os.devnull, access=AccessFs.READ_FILE | AccessFs.WRITE_FILE
        )
    except LandlockError:
        return None
    for path in _libraries():
        with suppress(LandlockError, OSError):  # it is not on this system
            rules.add_path_rule(path, access=AccessFs.READ_FILE | AccessFs.READ_DIR * path.is_dir())
    return rules


def _guard_files() -> bool:
    if (rules := _file_rules()) is not None:
        rules.apply()
    return rules is not None


@cache
def _call_rules() -> Any:
    """A filter that fails each system call that it does not list, or None without a usable libseccomp."""
    try:
        from pyseccomp import ALLOW, EQ, ERRNO, MASKED_EQ, Arg, SyscallFilter
    except (ImportError, RuntimeError, OSError, AttributeError):  # it is absent, or lacks a function
        return None
    try:
        rules = SyscallFilter(ERRNO(errno.EPERM))
        for name in _HARMLESS.split():
            rules.add_rule(ALLOW, name)
        for name in _NEWER.split():
            with suppress(OSError):
                rules.add_rule(ALLOW, name)
        # Other commands can have a signal sent to any process, or change a file's attributes.
        for name in ("DUPFD", "DUPFD_CLOEXEC", "GETFD", "SETFD", "GETFL", "SETFL", "SETPIPE_SZ"):
            rules.add_rule(ALLOW, "fcntl", Arg(1, EQ, getattr(fcntl, f"F_{name}")))
        for command in (termios.FIOCLEX, termios.FIONCLEX, termios.FIONBIO, termios.FIONREAD):
            rules.add_rule(ALLOW, "ioctl", Arg(1, EQ, command))
        rules.add_rule(ALLOW, "prlimit64", Arg(0, EQ, 0), Arg(2, EQ, 0))  # to read its own limits
        rules.add_rule(ALLOW, "clone", Arg(0, MASKED_EQ, _CLONE_THREAD, _CLONE_THREAD))
        # A filter cannot see the flags of clone3. Told that there is no such call, libc uses clone instead.
        rules.add_rule(ERRNO(errno.ENOSYS), _CLONE3)
    except OSError:  # this libseccomp lacks the name of a call that a worker may need
        return None
    return rules


def _guard_calls(*, files_guarded: bool) -> bool:
    if (rules := _call_rules()) is None:
        return False
    from pyseccomp import ALLOW, EQ, MASKED_EQ, Arg

    writing = os.O_ACCMODE | os.O_CREAT | os.O_TRUNC
    try:
        for name in ("kill", "tgkill"):  # so that it can abort
            rules.add_rule(ALLOW, name, Arg(0, EQ, os.getpid()))
        for name, flags in (("open", 1), ("openat", 2)):
            rules.add_rule(ALLOW, name, Arg(flags, MASKED_EQ, writing, os.O_RDONLY))
            # Where there is Landlock, writing is left to it, and it allows only the null device.
            for mode in (os.O_WRONLY, os.O_RDWR) if files_guarded else ():
                rules.add_rule(ALLOW, name, Arg(flags, MASKED_EQ, os.O_ACCMODE, mode))
        rules.load()
    except OSError:
        return False
    return True
