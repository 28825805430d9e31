"""The fight panel, and the figures that it is made of."""
