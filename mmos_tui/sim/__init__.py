"""The rules. Deterministic, with no I/O and no wall clock."""
