"""Refusing at once where there is too little memory, which would otherwise look like a module's fault."""

import resource

from cwm.contract.errors import CwmError

#: Under a lower `ulimit`, Numba, LLVM and OpenBLAS fail to load, some of them by ending the process.
LEAST_PROCESS_MIB = 768
#: Under a lower --max-memory-mib, a worker cannot even compile and play a small game.
LEAST_WORKER_MIB = 64

_ULIMITS = {"ulimit -v": resource.RLIMIT_AS, "ulimit -d": resource.RLIMIT_DATA}


def require_memory_to_start() -> None:
    """Raise CwmError if this process has a limit on its memory under which cwm's libraries cannot load."""
    for command, kind in _ULIMITS.items():
        limit = resource.getrlimit(kind)[0]
        if limit != resource.RLIM_INFINITY and limit < LEAST_PROCESS_MIB << 20:
            raise CwmError(
                f"too little memory to start: `{command}` allows {limit >> 20:,} MiB, "
                f"and cwm needs at least {LEAST_PROCESS_MIB} MiB. Raise that limit"
            )


def require_memory_for_workers(max_memory_mib: int) -> None:
    """Raise CwmError if workers with this limit would run out of memory whatever the module does."""
    require_memory_to_start()
    if max_memory_mib < LEAST_WORKER_MIB:
        raise CwmError(
            f"too little memory to start: --max-memory-mib is {max_memory_mib}, "
            f"and a worker needs at least {LEAST_WORKER_MIB}"
        )
