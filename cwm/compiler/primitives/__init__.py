"""What the prelude is written with: a few markers, and the calls that `intrinsics` emits directly."""

from cwm.compiler.primitives import (
    arrays,
    control,
    draws,
    heap,
    markers,
    numbers,
    objects,
    raw,
    records,
    states,
)

__all__ = ["arrays", "control", "draws", "heap", "markers", "numbers", "objects", "raw", "records", "states"]
