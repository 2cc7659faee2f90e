"""Recorded traffic: replayed in shadow mode, or searched for close encounters to turn into scenarios."""
