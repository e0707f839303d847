"""The ways in which people write rules, a file for each. Each gives Rules.

A file lists what it reads in `DIALECTS`, where `common.recognise` finds it.
"""
