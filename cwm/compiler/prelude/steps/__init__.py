"""The step itself, which calls the module's functions and checks what they give."""
