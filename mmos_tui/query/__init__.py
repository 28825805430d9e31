"""Expressions, and searches over a journal."""
