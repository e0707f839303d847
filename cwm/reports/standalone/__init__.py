"""What an emitted test needs in order to run its module.

The text of these files is copied into each test file, so they use only the standard library and one another.
"""

#: The files, each after those that it uses.
PARTS = ("answers", "rules", "board", "strings", "module")
