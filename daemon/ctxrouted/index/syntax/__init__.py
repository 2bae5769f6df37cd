"""Source text to symbols, references, imports and comments. Only `extract` loads tree-sitter."""
