"""What only adventurers do outside their goals."""
