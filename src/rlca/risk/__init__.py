"""Closest approach, the risk index, and each encounter as it goes on."""
