"""Verdicts from true tracks, by thresholds of their own; running suites; summaries."""
