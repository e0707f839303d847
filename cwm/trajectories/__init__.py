"""Recorded games: their files, and the reference that they make."""
