"""Measures each fight of a run."""
