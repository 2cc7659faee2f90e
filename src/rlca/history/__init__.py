"""Recorded AIS traffic as scenarios: read it, find the close encounters, and put the boat in one vessel's place."""
