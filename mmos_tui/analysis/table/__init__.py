"""A row for each actor on each tick, as a file for other tools to query."""
