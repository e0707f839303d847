"""The games."""

if __name__ != "cwm.games":
    raise ImportError("import this package as cwm.games")
