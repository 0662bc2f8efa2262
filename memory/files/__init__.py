"""Bring messages in from files, and carry a whole memory out and in."""
