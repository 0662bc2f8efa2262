"""Decide who is who."""
