import signal

import pytest


@pytest.fixture(autouse=True, scope="session")
def heeded_interrupts():
    """A suite that a shell starts in the background ignores Ctrl-C, and so would the commands that it starts."""
    signal.signal(signal.SIGINT, signal.default_int_handler)
