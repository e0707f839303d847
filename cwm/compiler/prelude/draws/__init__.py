"""A module's own random draws. The loader's code for them is compiled too, but on a tape in raw memory."""

from cwm.compiler.prelude.draws import generators  # noqa: F401
