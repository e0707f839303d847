"""Calls: of builtins, of classes, and of functions, which are inlined or become native ones."""
