"""The description of the built-in game of adventurers and mobs."""
