"""Reads the JSON lines that another game prints, and records them as frames and events."""
