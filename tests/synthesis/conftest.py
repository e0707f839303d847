import io
import os
import sys
from typing import NamedTuple

import pytest

from cwm import api
from cwm.cli import main
from support import QUICK


@pytest.fixture(autouse=True)
def no_provider(monkeypatch):
    """No test may find a real key or server in the environment, or go through a proxy."""
    for name in list(os.environ):
        if name.startswith("OPENAI_") or name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)


@pytest.fixture
def checks(monkeypatch):
    """The settings that each check was asked for. It then really runs, but with small counts."""
    asked, check = [], api.check

    def small_check(module, game=None, **settings):
        asked.append({name: value for name, value in settings.items() if name not in ("jobs", "progress")})
        return check(module, game, **QUICK | settings | {"jobs": 1, "engine": "python"})

    monkeypatch.setattr(api, "check", small_check)
    return asked


class Ran(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def cli(monkeypatch, capsys, tmp_path):
    """Runs a command in this process, in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, stdin=""):
        monkeypatch.setattr(sys, "argv", ["cwm", *map(str, arguments), "--jobs", "1"])
        monkeypatch.setattr(sys, "stdin", io.StringIO(stdin))
        with pytest.raises(SystemExit) as exit:
            main()
        return Ran(exit.value.code, *capsys.readouterr())

    return run
