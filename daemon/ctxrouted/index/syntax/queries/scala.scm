(function_definition name: (_) @name) @function
(function_declaration name: (_) @name) @function
(class_definition name: (_) @name) @class
(object_definition name: (_) @name) @class
(trait_definition name: (_) @name) @class
(enum_definition name: (_) @name) @class
(type_definition name: (_) @name) @class
(given_definition name: (_) @name) @class
(call_expression
  function: (call_expression function: (identifier) @_callee arguments: (arguments . (string) @name))
  arguments: (block) @body
  (#any-of? @_callee "test" "it")) @function
(compilation_unit [(val_definition pattern: (identifier) @name) (var_definition pattern: (identifier) @name)] @constant)
(template_body [(val_definition pattern: (identifier) @name) (var_definition pattern: (identifier) @name)] @constant)

(call_expression function: [(identifier) @reference (field_expression field: (identifier) @reference)])
(generic_function function: [(identifier) @reference (field_expression field: (identifier) @reference)])
(type_identifier) @reference

(import_declaration) @imports

[(comment) (block_comment)] @comment
