"""Finds what is wrong with a world, and what is probably a slip."""
