(function_declaration "func" . _ @name) @function
(protocol_function_declaration "func" . _ @name) @function
(init_declaration "init" @name) @function
(deinit_declaration "deinit" @name) @function
(subscript_declaration "subscript" @name (computed_property) @body) @function
(property_declaration name: (pattern (simple_identifier) @name) computed_value: (_) @body) @function
(class_declaration name: [(type_identifier) @name (user_type (type_identifier) @name .)]) @class
(protocol_declaration name: (type_identifier) @name) @class
(typealias_declaration "typealias" . (type_identifier) @name) @class
(source_file (property_declaration name: (pattern (simple_identifier) @name) value: (_)) @constant)
(class_body (property_declaration name: (pattern (simple_identifier) @name) value: (_)) @constant)
(enum_class_body (property_declaration name: (pattern (simple_identifier) @name) value: (_)) @constant)

(call_expression . [(simple_identifier) @reference (navigation_expression suffix: (navigation_suffix (simple_identifier) @reference))])
(type_identifier) @reference

(import_declaration (identifier) @import)

[(comment) (multiline_comment)] @comment
