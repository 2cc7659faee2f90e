"""The nodes. They convert messages and call the core library, which does the work."""

import signal

STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
CLOSING_S = 30
"""How long a node may take to close, as it may have a report or a checkpoint to write."""
BAD_INPUT = 2
"""The exit status of a node that was set up wrongly. Starting it again would not help."""
