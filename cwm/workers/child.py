"""A worker's life: confine itself, set up, then do jobs until it is killed."""

import fcntl
import os
import signal
from collections.abc import Iterator
from functools import partial
from itertools import count
from typing import BinaryIO, NoReturn

import msgspec

from cwm.contract import stored_code
from cwm.contract.copies import attached, private_copy
from cwm.contract.settings import Settings
from cwm.contract.trail import OUT_OF_MEMORY, Trail
from cwm.workers import jobs
from cwm.workers.confinement import confine

#: The channel's descriptor, out of the way of rules that write to a low one by mistake.
_CHANNEL = 100


def serve(parent: int, channel: int, trail_file: int) -> NoReturn:
    """Answer jobs, one a line. The first two lines are the limits and the set-up job."""
    try:
        signal.signal(signal.SIGALRM, signal.SIG_DFL)
        channel, trail_file = _keep_only(channel, trail_file)
        requests, replies = os.fdopen(channel, "rb"), os.fdopen(channel, "wb")
        limits = msgspec.json.decode(requests.readline(), type=Settings)
        setup = requests.readline()
        trail = Trail(limits.max_plies, trail_file)
        os.close(trail_file)
        for name, content in msgspec.json.decode(setup, type=jobs.Job).attachments:
            attached[name] = private_copy(content)
        replies.write(msgspec.json.encode(confine(parent, limits.max_memory_mib << 20)) + b"\n")
        replies.flush()
        workplace = jobs.perform(setup, trail)
        stored_code.ask_parent = partial(_ask_for_code, requests, replies, count(1))
        for job in requests:
            replies.write(jobs.answer(job, workplace) + b"\n")
            replies.flush()
    except MemoryError:
        os._exit(OUT_OF_MEMORY)
    finally:
        os._exit(1)


def _ask_for_code(requests: BinaryIO, replies: BinaryIO, asked: Iterator[int], text: str) -> bytes:
    if next(asked) > jobs.MOST_PROGRAMS:
        return b""
    replies.write(jobs.CODE_WANTED + msgspec.json.encode(text) + b"\n")
    replies.flush()
    return msgspec.json.decode(requests.readline(), type=bytes)


def _keep_only(channel: int, trail_file: int) -> tuple[int, int]:
    """Close every descriptor inherited from the fork server except these two, and give their new numbers."""
    channel, trail_file = (fcntl.fcntl(kept, fcntl.F_DUPFD, _CHANNEL + 2) for kept in (channel, trail_file))
    os.dup2(channel, _CHANNEL)
    os.dup2(trail_file, _CHANNEL + 1)
    nowhere = os.open(os.devnull, os.O_RDWR)
    for standard in (0, 1, 2):
        os.dup2(nowhere, standard)
    os.closerange(3, _CHANNEL)
    os.closerange(_CHANNEL + 2, max(map(int, os.listdir("/dev/fd"))) + 1)  # noqa: PTH208
    return _CHANNEL, _CHANNEL + 1
