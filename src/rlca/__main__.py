"""`python -m rlca`."""

import sys

from rlca.cli import main

if __name__ == "__main__":
    sys.exit(main())
