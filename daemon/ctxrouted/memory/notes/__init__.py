"""Long tool results, kept as short notes and recalled when they bear on a prompt."""
