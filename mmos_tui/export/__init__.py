"""Casts, pictures, videos and scripted demos."""
