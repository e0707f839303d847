"""What can be told from a module's source and classes before anything is compiled."""
