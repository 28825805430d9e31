"""Who fought whom: a row for each pair of fighters, and a bout for all that one actor faced."""
