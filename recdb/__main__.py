"""`python -m recdb`."""

from recdb.cli import main

main()
