"""Fill a token budget with what a turn needs."""
