"""Recorded games: their files, the gate that needs no reference code, and recording them."""
