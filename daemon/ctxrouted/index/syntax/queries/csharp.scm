(method_declaration name: (_) @name) @function
(constructor_declaration name: (_) @name) @function
(destructor_declaration name: (_) @name) @function
(local_function_statement name: (_) @name) @function
(operator_declaration operator: _ @name) @function
(indexer_declaration "this" @name [(accessor_list) (arrow_expression_clause)] @body) @function
(property_declaration name: (_) @name [(accessor_list) (arrow_expression_clause)] @body) @function
(class_declaration name: (_) @name) @class
(struct_declaration name: (_) @name) @class
(interface_declaration name: (_) @name) @class
(enum_declaration name: (_) @name) @class
(record_declaration name: (_) @name) @class
(delegate_declaration name: (_) @name) @class
(field_declaration (variable_declaration (variable_declarator name: (_) @name "="))) @constant

(invocation_expression function: [(identifier) @reference (member_access_expression name: (identifier) @reference)])
(member_binding_expression name: (identifier) @reference)
(generic_name (identifier) @reference)
(type_argument_list (identifier) @reference)
(base_list [(identifier) @reference (qualified_name name: (identifier) @reference)])
(object_creation_expression type: [(identifier) @reference (qualified_name name: (identifier) @reference)])
(method_declaration returns: (identifier) @reference)
(property_declaration type: (identifier) @reference)
(variable_declaration type: (identifier) @reference)
(parameter type: (identifier) @reference)
(nullable_type type: (identifier) @reference)
(array_type type: (identifier) @reference)
(attribute name: (identifier) @reference)

(using_directive [(qualified_name) (identifier)] @import . ";")

[(comment) (documentation_comment)] @comment
