"""The Norrbin hull, its steering gear and heading control."""
