"""What may be shown: which paths, and which parts of a text."""
