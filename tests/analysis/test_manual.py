import doctest

from support import ROOT


def test_the_examples_in_the_manual(monkeypatch):
    monkeypatch.chdir(ROOT)
    failed, attempted = doctest.testfile("docs/statistics.md", module_relative=False, encoding="utf-8")
    assert attempted and not failed
