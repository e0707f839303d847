"""The core of NumPy: scalars, views, indexing and ufuncs. The prelude writes the rest with these."""
