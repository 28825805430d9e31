"""A terminal debugger for autonomous MMO adventurers."""
