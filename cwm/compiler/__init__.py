"""Compiles rules that are written in plain Python to a native step. CPython stays the authority."""

from cwm.compiler.driver import accelerate

__all__ = ["accelerate"]
