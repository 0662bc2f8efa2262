"""Fetch, load and run the pretrained models."""
