"""What produces the ticks of a session."""
