"""From reports of targets to tracks."""
