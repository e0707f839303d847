"""Stopping a call at a random draw that has no outcome yet."""


class Waiting(BaseException):
    """What `wait` raises. It crosses native calls, and only a clause that names it catches it."""


def wait():
    """Leave every call up to the one around which Waiting is caught."""


def reads_tape():
    """Say that this call gives more than its arguments decide, so that no caller's result is ever repeated."""
