(method_declaration name: (_) @name) @function
(constructor_declaration name: (_) @name) @function
(compact_constructor_declaration name: (_) @name) @function
(annotation_type_element_declaration name: (_) @name) @function
(class_declaration name: (_) @name) @class
(interface_declaration name: (_) @name) @class
(enum_declaration name: (_) @name) @class
(record_declaration name: (_) @name) @class
(annotation_type_declaration name: (_) @name) @class
(field_declaration declarator: (variable_declarator name: (_) @name value: (_))) @constant
(constant_declaration declarator: (variable_declarator name: (_) @name)) @constant

(method_invocation name: (_) @reference)
(method_invocation object: (identifier) @reference (#match? @reference "^[A-Z]"))
(method_reference (identifier) @reference)
(marker_annotation name: (identifier) @reference)
(annotation name: (identifier) @reference)
(type_identifier) @reference

(import_declaration [(scoped_identifier) (identifier)] @import)

[(line_comment) (block_comment)] @comment
