"""Knowing a module that a model wrote from one that a person has written or changed."""

from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import BinaryIO

import msgspec

from cwm.storage.kinds import content_of
from cwm.storage.outputs import Kind
from cwm.synthesis.ledger import Call
from cwm.synthesis.replies import read_draft


def module_from(transcript: Path) -> Kind:
    """A module that a reply in this transcript holds to the letter, so that replacing it loses nothing."""
    return Kind(f"a module from {transcript}", partial(_is_in, transcript))


def _is_in(transcript: Path, module: BinaryIO) -> bool:
    if not transcript.is_file():
        return False
    code = content_of(module).decode(errors="replace")
    with transcript.open("rb") as lines:
        for line in lines:
            with suppress(msgspec.MsgspecError, UnicodeError):  # a kill can tear a line
                reply = msgspec.json.decode(line, type=Call).reply
                if read_draft(reply.text, reply.file).code == code:
                    return True
    return False
