"""The planners."""

if __name__ != "cwm.planners":
    raise ImportError("import this package as cwm.planners")
