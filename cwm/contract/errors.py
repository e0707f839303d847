"""The two ways in which things go wrong: the work cannot be done, or some rules misbehave."""


class CwmError(Exception):
    """The work could not be done: a wrong call, a missing file or a broken reference."""


class Fault(CwmError):
    """Rules broke the contract in one call.

    The message continues the function's name, as in "raises KeyError: 3".
    """

    def __init__(
        self, function: str, kind: str, message: str, *, got: object = None, line: int | None = None
    ) -> None:
        super().__init__(f"{function} {message}")
        self.function = function
        self.kind = kind
        self.message = message
        self.got = got
        self.line = line
        #: Filled in by whoever knows them: the right answer, and the arguments of the call.
        self.expected: object = None
        self.arguments: list[object] | None = None
