import shutil
import subprocess
import sys
import zipfile

import pytest

from support import ROOT

LINKED = ("games", "planners", "analysis")


@pytest.mark.parametrize("name", LINKED)
def test_a_top_level_package_is_linked_and_refuses_its_bare_name(name):
    assert (ROOT / "cwm" / name).resolve() == ROOT.resolve() / name
    done = subprocess.run(
        [sys.executable, "-c", f"import {name}"], cwd=ROOT, capture_output=True, text=True, check=False
    )
    assert f"cwm.{name}" in done.stderr.splitlines()[-1]


def test_the_wheel_holds_every_source_and_data_file(tmp_path):
    copy, junk = tmp_path / "source", shutil.ignore_patterns("__pycache__", ".*")
    for name in ("cwm", *LINKED):
        shutil.copytree(ROOT / name, copy / name, symlinks=True, ignore=junk)
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, copy)
    shutil.copytree(copy / "cwm", tmp_path / "flat" / "cwm")
    expected = {
        str(path.relative_to(tmp_path / "flat")) for path in (tmp_path / "flat").rglob("*") if path.is_file()
    }
    subprocess.run(
        [sys.executable, "-m", "build", "--no-isolation", "--outdir", tmp_path, copy],
        capture_output=True,
        check=True,
    )
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        assert {name for name in wheel.namelist() if ".dist-info/" not in name} == expected
