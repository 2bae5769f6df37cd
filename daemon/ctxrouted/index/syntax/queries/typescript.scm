(function_signature name: (_) @name) @function @clause
(method_signature name: (_) @name) @function
(abstract_method_signature name: (_) @name) @function
(abstract_class_declaration name: (_) @name) @class
(interface_declaration name: (_) @name) @class
(enum_declaration name: (_) @name) @class
(type_alias_declaration name: (_) @name) @class
(internal_module name: (_) @name) @class
(module name: (_) @name) @class
(public_field_definition name: (_) @name value: [(arrow_function body: (_) @body) (function_expression body: (_) @body)]) @function
(public_field_definition name: (_) @name value: (_)) @constant

(type_identifier) @reference
(extends_clause value: [(identifier) @reference (member_expression property: (_) @reference)])

(import_require_clause source: (string) @import)
