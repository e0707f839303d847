"""The checks that the manual names, a file for each."""
