import json
import sys
from typing import NamedTuple

import pytest

from cwm.cli import main


class Run(NamedTuple):
    status: int
    out: str
    err: str
    result: object


@pytest.fixture
def cwm(monkeypatch, capsys, tmp_path):
    """Run a command in this process, with one worker, and read its JSON."""

    def run(*arguments):
        saved = tmp_path / "result.json"
        saved.unlink(missing_ok=True)
        monkeypatch.setattr(sys, "argv", ["cwm", *map(str, arguments), "--jobs", "1", "--json", str(saved)])
        with pytest.raises(SystemExit) as exited:
            main()
        out, err = capsys.readouterr()
        assert "Traceback" not in err
        return Run(exited.value.code, out, err, json.loads(saved.read_text()) if saved.exists() else None)

    return run
