(table . (_) @name) @key
(table_array_element . (_) @name) @key
(pair . (_) @name (array)) @key

(comment) @comment
