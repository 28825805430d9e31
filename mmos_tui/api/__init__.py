"""The public Python API. `mmos_tui.__all__` lists it."""
