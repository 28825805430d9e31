"""Reads, overrides and writes world files."""
