"""The checks. Each has units that run in a worker, and a function in the parent that sums them up."""
