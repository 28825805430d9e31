"""The built-in simulation as a source, with the code that users add to it."""
