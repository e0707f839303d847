"""The paper's story, told on a bundled module."""
