"""From an assessed picture to an order: observation, policies and the guard."""
