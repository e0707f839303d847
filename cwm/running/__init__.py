"""Doing jobs on a pair in workers, and gathering their evidence."""
