"""What opens over the panels, and closes with escape."""
