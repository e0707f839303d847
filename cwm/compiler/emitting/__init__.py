"""LLVM text: instructions, branches, loops, arithmetic and memory."""
