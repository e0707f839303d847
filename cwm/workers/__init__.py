"""Running untrusted rules in confined child processes, in units of work."""
