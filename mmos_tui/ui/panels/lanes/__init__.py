"""The lanes: a row for each actor, with what it was doing over time."""
