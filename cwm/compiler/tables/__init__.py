"""The tables that native code looks in, and that CPython fills on a miss."""
