"""Find the dates in a message and count them from when it was written."""

from memory.extract.dates.finder import DateSpan, find_dates

__all__ = ["DateSpan", "find_dates"]
