"""Holding the two sides against each other: natively to raise suspicions, and in CPython to confirm them."""
