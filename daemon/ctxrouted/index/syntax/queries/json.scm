(pair key: (_) @name value: [(object) (array)]) @key

(comment) @comment
