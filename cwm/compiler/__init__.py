"""Compiles rules that are written in plain Python to a native step. CPython stays the authority."""

from cwm.compiler.driver import accelerate
from cwm.compiler.reading.memos import harmless_memos

__all__ = ["accelerate", "harmless_memos"]
