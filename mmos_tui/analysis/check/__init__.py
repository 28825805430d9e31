"""Finds faults that no single event shows."""
