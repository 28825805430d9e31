"""One file for each thing that a fighting mob can do."""
