"""The opt-in pass in which a language model goes over what was read. See docs/refine.md."""
