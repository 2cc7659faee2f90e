"""Where the boat may go and where she means to go: areas, routes and route following."""
