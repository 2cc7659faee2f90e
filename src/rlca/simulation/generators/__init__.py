"""Scenarios made from a seed, or from published numbers."""
