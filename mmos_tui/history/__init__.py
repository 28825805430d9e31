"""The journal: frames and events by tick, and the files that hold them."""
