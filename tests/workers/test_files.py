"""The code cache, outputs, and the assertion for users' tests."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from workers.rigs import PLAIN, SMALL, line_of, rigged

import cwm
from cwm.contract.files import replacing, require_writable, write_atomically
from cwm.contract.native import entry
from cwm.testing import assert_safe


def double(number: int) -> int:
    return 2 * number


def comes_from_the_cache():
    compiled = entry(double)
    assert compiled(21) == 42
    return bool(compiled._cache_hits)


@pytest.mark.parametrize(
    "damage",
    [lambda _: b"", lambda stored: stored[:-50], lambda stored: stored[:500] + b"\xff" + stored[500:-1]],
    ids=["emptied", "cut", "garbled"],
)
def test_a_damaged_cache_is_mended(tmp_path, monkeypatch, damage):
    monkeypatch.setenv("CWM_CACHE", str(tmp_path))
    assert [comes_from_the_cache(), comes_from_the_cache()] == [False, True]
    (path,) = tmp_path.iterdir()
    path.write_bytes(damage(path.read_bytes()))
    assert [comes_from_the_cache(), comes_from_the_cache()] == [False, True]


def test_a_cache_that_cannot_be_written_costs_only_time(write, monkeypatch):
    monkeypatch.setenv("CWM_CACHE", str(write("a file") / "cache"))
    assert [comes_from_the_cache(), comes_from_the_cache()] == [False, False]


def test_writers_at_once_never_show_a_reader_a_mixture(tmp_path):
    path, versions = tmp_path / "entry", [bytes([number]) * 100_000 for number in range(40)]

    def write_and_read(content):
        write_atomically(path, content)
        return path.read_bytes()

    with ThreadPoolExecutor(4) as threads:
        assert set(threads.map(write_and_read, versions)) <= set(versions)
    assert list(tmp_path.iterdir()) == [path]


def test_an_interrupted_write_keeps_the_old_file_and_a_finished_one_its_mode(write):
    path = write("old")
    path.chmod(0o600)
    with pytest.raises(KeyboardInterrupt), replacing(path) as file:
        file.write(b"ha")
        raise KeyboardInterrupt
    assert (list(path.parent.iterdir()), path.read_text()) == ([path], "old")
    write_atomically(path, b"new")
    assert (path.read_text(), path.stat().st_mode & 0o777) == ("new", 0o600)


@pytest.mark.parametrize(
    ("name", "says"),
    [(".", "it is a folder"), ("no/out.json", "there is no folder"), ("x" * 300, "too long")],
)
def test_an_output_that_cannot_be_written_is_refused(tmp_path, name, says):
    with pytest.raises(cwm.CwmError, match=says):
        require_writable(tmp_path / name)
    require_writable(tmp_path / "out.json")
    assert list(tmp_path.iterdir()) == []


def test_assert_safe_gives_the_report_of_a_sound_module():
    assert assert_safe(PLAIN, "tictactoe", checks="gate", **SMALL).gate.games == 20


def test_assert_safe_fails_with_the_finding(write):
    text = rigged("apply_action", "raise KeyError(7)", "action == 8")
    with pytest.raises(AssertionError) as raised:
        assert_safe(write(text), "tictactoe", checks="gate", **SMALL)
    assert "apply_action raises KeyError: 7" in str(raised.value)
    assert f"rules.py:{line_of(text, 'raise KeyError')}" in str(raised.value)
