"""The files of a run folder's finished jobs.

Games are kept across versions of cwm, in spans that are named by their series and their numbers. Every other job is
cheap or belongs to the verdict, and its name holds the version. A correction that changes what a series of games
gives must give that series another name.
"""

import gzip
import re
import zlib
from hashlib import sha256
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from cwm.contract.files import write_atomically
from cwm.contract.terms import Rewards

_SUFFIX = ".json.gz"
_SPAN = re.compile(r"(games-[0-9a-f]+)-(\d+)-(\d+)")


class Basis(Struct, frozen=True):
    """The terms on which the results of games depend."""

    hidden: bool
    #: How each side's rewards are read. None where that makes no difference in the sample games.
    rewards: tuple[Rewards | None, Rewards | None] | None
    scale: tuple[float, float]

    def allows(self, other: "Basis") -> bool:
        return (self.hidden, self.scale) == (other.hidden, other.scale) and other.rewards in (
            None,
            self.rewards,
        )


def series_name(*series: Any) -> str:
    return f"games-{sha256(msgspec.json.encode(series)).hexdigest()[:20]}"


def span_name(series: str, start: int, stop: int) -> str:
    return f"{series}-{start}-{stop}"


def job_name(version: str, job: bytes) -> str:
    return f"job-{sha256(version.encode() + job).hexdigest()[:32]}"


class Units:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def create(self) -> None:
        """Raises OSError unless units can be written."""
        self._folder.mkdir(exist_ok=True)
        self.write("trial", b"")
        self.remove("trial")

    def names(self) -> list[str]:
        return sorted(path.name.removesuffix(_SUFFIX) for path in self._folder.glob(f"*{_SUFFIX}"))

    def of_games(self) -> list[str]:
        return list(filter(_SPAN.fullmatch, self.names()))

    def spans(self, series: str) -> dict[int, int]:
        """By where each saved span of a series starts, where it stops."""
        spans = filter(None, map(_SPAN.fullmatch, self.names()))
        return dict(sorted((int(span[2]), int(span[3])) for span in spans if span[1] == series))

    def read(self, name: str) -> bytes | None:
        """None if it is missing or torn, which gzip's checksum tells."""
        try:
            return gzip.decompress(self._path(name).read_bytes()) or None
        except (OSError, EOFError, zlib.error):
            return None

    def write(self, name: str, reply: bytes) -> None:
        write_atomically(self._path(name), gzip.compress(reply, 1, mtime=0))

    def remove(self, name: str) -> None:
        self._path(name).unlink(missing_ok=True)

    def _path(self, name: str) -> Path:
        return self._folder / f"{name}{_SUFFIX}"
