"""From witnesses to findings: one for each cause, shrunk, drawn, and traced to lines of the module."""
