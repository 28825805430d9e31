"""Makes an archipelago, and all that stands on it, from a seed."""
