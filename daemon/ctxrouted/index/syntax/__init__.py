"""Source text to symbols, references, imports and comments. Only `grammar` loads tree-sitter."""
