"""Taking from a worker what rules have no need of."""

import os
import resource
from pathlib import Path


def confine(parent: int, memory: int) -> list[str]:
    """Confine this process, allowing it `memory` more bytes. Give the layers that the system lacks."""
    os.environ.clear()
    used = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
    resource.setrlimit(resource.RLIMIT_AS, (used + memory, used + memory))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    return []
