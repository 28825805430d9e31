"""The public API for branches, and the built-in branches."""
