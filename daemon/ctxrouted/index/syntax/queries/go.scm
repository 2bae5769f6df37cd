(function_declaration name: (_) @name) @function
(method_declaration
  receiver: (parameter_list (parameter_declaration type: [
    (type_identifier) @owner
    (generic_type type: (_) @owner)
    (pointer_type [(type_identifier) @owner (generic_type type: (_) @owner)])]))
  name: (_) @name) @function
(method_elem name: (_) @name) @function
(type_spec name: (_) @name) @class
(type_alias name: (_) @name) @class
(var_spec . name: (_) @name value: (expression_list . (func_literal body: (_) @body))) @function
(short_var_declaration
  left: (expression_list . (identifier) @name)
  right: (expression_list . (func_literal body: (_) @body))) @function
(const_spec . name: (identifier) @name (#not-eq? @name "_")) @constant
(var_spec . name: (identifier) @name (#not-eq? @name "_")) @constant

(call_expression function: [(identifier) @reference (selector_expression field: (_) @reference)])
(type_identifier) @reference

(import_spec path: (_) @import)

(comment) @comment
