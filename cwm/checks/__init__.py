"""The checks that the manual names, a file for each.

A file has the jobs that workers do, and a stage, `(run, report, allowance)`, that hands them out and fills in its part
of the report. A stage that cannot run gives the reason. `schedule.stages` has a row for each.
"""
