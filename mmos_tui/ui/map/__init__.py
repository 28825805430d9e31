"""The island map."""
