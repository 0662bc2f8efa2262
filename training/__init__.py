"""The recipe for the name tagger's weights. It is not installed with the package."""
