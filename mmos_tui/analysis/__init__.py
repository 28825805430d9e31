"""Questions about whole runs, answered with no screen."""
