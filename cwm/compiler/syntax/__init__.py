"""The walk over a syntax tree."""
