"""Finding secrets. Each finder yields the ranges of text to hide."""
