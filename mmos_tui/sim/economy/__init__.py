"""Gold, items, professions, vendors and the auction house."""
