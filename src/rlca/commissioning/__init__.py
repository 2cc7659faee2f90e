"""Reading a trial's logs, and identifying the hull from them."""
