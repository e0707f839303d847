"""A worker's life: confine itself, set up, then do jobs until it is killed."""

import os
from multiprocessing.connection import Connection
from typing import NoReturn

import msgspec

from cwm.contract.settings import Settings
from cwm.contract.trail import OUT_OF_MEMORY, Trail
from cwm.workers import jobs
from cwm.workers.confinement import confine


def serve(parent: int, channel: int, memory: int) -> NoReturn:
    """Read the limits and the set-up job, say which layers of confinement are lacking, and then answer jobs."""
    try:
        nowhere = os.open(os.devnull, os.O_RDWR)
        for standard in (0, 1, 2):
            os.dup2(nowhere, standard)
        connection = Connection(channel)
        limits = msgspec.json.decode(connection.recv_bytes(), type=Settings)
        setup = connection.recv_bytes()
        trail = Trail(limits.max_plies, memory)
        connection.send_bytes(msgspec.json.encode(confine(parent, limits.max_memory_mib << 20)))
        workplace = jobs.perform(setup, trail)
        while True:
            connection.send_bytes(jobs.answer(connection.recv_bytes(), workplace))
    except MemoryError:
        os._exit(OUT_OF_MEMORY)
    finally:
        os._exit(1)
