"""World files, and the land that they describe."""
