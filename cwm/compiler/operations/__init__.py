"""What Python's operators, attributes and iteration do, for values of any type."""
