"""The ways in which people write rules, each turned into Rules.

Emitted tests carry a copy of most of these files, which therefore use only the standard library.
"""
