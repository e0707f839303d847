"""`python -m cwm`."""

from cwm.cli import main

main()
