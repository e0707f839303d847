"""What every layer agrees on: the rules interface, its native form, and random streams."""
