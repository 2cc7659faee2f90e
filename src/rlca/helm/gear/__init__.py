"""Steering links."""
