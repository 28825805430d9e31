"""Runs many seeds, and sums them up."""
