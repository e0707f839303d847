"""NumPy, for small arrays of bools, ints and floats. Importing a part registers it."""

from cwm.compiler.prelude.arrays import creation, dtypes, joining, methods, reductions, searching, shaping  # noqa: F401
