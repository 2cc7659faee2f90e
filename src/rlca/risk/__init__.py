"""Closest approach, the risk index and COLREGs roles."""
