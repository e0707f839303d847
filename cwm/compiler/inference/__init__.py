"""What the compiler knows of values: their types, and the constants that are frozen into memory."""
