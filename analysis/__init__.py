"""The analysis."""

if __name__ != "cwm.analysis":
    raise ImportError("import this package as cwm.analysis")
