(block_mapping_pair key: (_) @name value: (block_node)) @key

(comment) @comment
