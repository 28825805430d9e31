"""Casts, pictures and scripted demos."""
