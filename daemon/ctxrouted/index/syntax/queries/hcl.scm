; A block goes by its last label, as others refer to it.
(config_file (body (block . (identifier) . (string_lit) @owner . (string_lit) @name . (block_start)) @class))
(config_file (body (block . (identifier) @owner . (string_lit) @name . (block_start)) @class))
(config_file (body (block . (identifier) @name . (block_start)) @key))

(get_attr (identifier) @reference)

(attribute (identifier) @_key (expression) @import (#eq? @_key "source") (#match? @import "^\"\\."))

(comment) @comment
