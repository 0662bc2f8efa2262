"""Derive links, entities and statements from the log, one entry at a time."""
