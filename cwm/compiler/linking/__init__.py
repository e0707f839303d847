"""From LLVM text to code that can be called."""
