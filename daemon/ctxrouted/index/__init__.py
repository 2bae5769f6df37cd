"""Files to spans, symbols, terms, vectors and a graph, kept current with the disk."""
