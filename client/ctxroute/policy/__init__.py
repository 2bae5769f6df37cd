"""What may be shown: which files, and which of their text."""
