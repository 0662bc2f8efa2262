"""Read what a message says."""
