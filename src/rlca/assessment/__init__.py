"""Reports and the live console."""
