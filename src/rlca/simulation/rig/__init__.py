"""The simulator as a test rig for the boat: at the far end of its links, or with its stack in one process."""
