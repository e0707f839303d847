"""The ways in which things go wrong: the work cannot be done, or some rules misbehave."""

from dataclasses import KW_ONLY, dataclass

# Whose rules are being called. In the user's own process nobody watches, and the side is 0.
MODULE, GAME = 1, 2


class CwmError(Exception):
    """The work could not be done: a wrong call, a missing file or a broken reference."""


class SetupError(CwmError):
    """The cause is not in the module, so any other module would meet it too."""


class UnmatchedActions(CwmError):
    """The two sides have no action in common."""


class NoOtherNames(CwmError):
    """Some rules have no second names for their actions, or give two actions the same one."""


class NativeDiffers(CwmError):
    """Native code gave an answer that CPython did not, so nothing that it has said can be trusted."""

    def __init__(self, message: str = "compiled code gave an answer that CPython did not") -> None:
        super().__init__(message)


@dataclass(eq=False)
class Fault(CwmError):
    """Rules broke the contract in one call. The fields are those of a finding."""

    function: str
    kind: str
    #: It continues the function's name, as in "raises KeyError: 3".
    message: str
    _: KW_ONLY
    reason: str | None = None
    advice: str | None = None
    got: object = None
    expected: object = None
    arguments: list[object] | None = None
    line: int | None = None

    def __str__(self) -> str:
        return f"{self.function} {self.message}".replace("\n", "\\n")

    @property
    def located(self) -> str:
        return f"{self} (line {self.line})" if self.line else str(self)


class ModuleFault(Fault):
    """A fault of the rules that are being vetted. Only these become findings."""


class GameFault(Fault):
    """A fault of the reference, for which the module is never blamed."""


def fault_of(side: int) -> type[Fault]:
    return GameFault if side == GAME else ModuleFault


def broken_reference(name: str, problem: object) -> SetupError:
    return SetupError(f"the reference {name} is broken, so the module was not judged: {problem}")
