"""What a user does, with no screen."""
