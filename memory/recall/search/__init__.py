"""Find the sentences that bear on a query."""
