"""Training: the only user of torch."""
