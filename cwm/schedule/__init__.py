"""What runs next in a check, and for how long."""
