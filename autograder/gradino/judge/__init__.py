"""Running the checks against a worker, and saying what went wrong."""
