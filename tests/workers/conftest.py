import pytest


@pytest.fixture
def write(tmp_path):
    """Save a module's text or bytes, and give its path."""

    def save(content, name="rules.py"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save
