"""Decide who a pronoun stands for."""
