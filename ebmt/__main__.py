"""`python -m ebmt`."""

import sys

from ebmt.cli import main

if __name__ == "__main__":
    sys.exit(main())
