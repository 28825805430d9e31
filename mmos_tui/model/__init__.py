"""Frames, events and evidence: the schema that recordings store."""
