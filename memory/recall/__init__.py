"""Search what was said, and fill a token budget with what a turn needs."""
