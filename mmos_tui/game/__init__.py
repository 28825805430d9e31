"""Describes a game to the debugger: its actors, their fields and its map."""
