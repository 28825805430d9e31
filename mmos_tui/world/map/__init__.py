"""The land: terrain, islands, places and routes."""
