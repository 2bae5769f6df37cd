(function_declaration name: (_) @name) @function
(test_declaration (string) @name (block) @body) @function
(variable_declaration . (identifier) @name
  [(struct_declaration) (enum_declaration) (union_declaration) (error_set_declaration)]) @class
(source_file (variable_declaration . (identifier) @name) @constant (#not-match? @constant "@import\\("))

(call_expression function: [(identifier) @reference (field_expression member: (identifier) @reference)])
(parameter type: (identifier) @reference)
(function_declaration type: (identifier) @reference)
(container_field type: (identifier) @reference)
(struct_initializer . (identifier) @reference)

(builtin_function (builtin_identifier) @_callee (arguments . (string) @import)
  (#eq? @_callee "@import") (#match? @import "\\.zig") (#set! prefix "./"))

(comment) @comment
