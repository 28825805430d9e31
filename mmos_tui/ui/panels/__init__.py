"""The panels that stand beside the map."""
