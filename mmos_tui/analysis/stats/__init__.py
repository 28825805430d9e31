"""Sums up what actors did with their time, and what came of it."""
