"""The nodes. They convert messages and call the core library, which does the work."""

BAD_INPUT = 2
"""The exit status of a node that was set up wrongly. Starting it again would not help."""
