"""What the prelude is written with: a few markers, and the calls that `intrinsics` emits directly."""

from cwm.compiler.primitives import control, heap, markers, numbers, raw, records, states

__all__ = ["control", "heap", "markers", "numbers", "raw", "records", "states"]
