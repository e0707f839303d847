"""The measurements behind `cwm danger`, `cwm coverage` and `cwm reproduce`."""
