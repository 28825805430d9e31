"""Describes any game that is read through a feed."""
