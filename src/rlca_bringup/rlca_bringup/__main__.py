"""`python -m rlca_bringup GRAPH [name:=value …]` is what `./run GRAPH` calls."""

import signal
import sys

if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C during the imports would print a traceback.
    from rlca_bringup.runner import main

    sys.exit(main(sys.argv[1], sys.argv[2:]))
