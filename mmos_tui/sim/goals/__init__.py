"""The goal stack, and each kind of goal."""
