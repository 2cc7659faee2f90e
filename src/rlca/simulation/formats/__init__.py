"""Other people's scenario formats."""
