"""Decide which entity a name is."""
