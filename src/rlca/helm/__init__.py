"""Who steers, and what happens when something fails."""
