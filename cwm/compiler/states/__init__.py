"""How a state gets from one step to the next, and between native code and CPython."""
