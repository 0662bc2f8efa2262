"""Split a message into statements, and read what happens when, where and for how much."""
