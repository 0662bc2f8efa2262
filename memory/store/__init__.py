"""Storage: the same SQL on SQLite and PostgreSQL, every table keyed by user first."""
