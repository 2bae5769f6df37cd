; A method goes by the first part of its selector.
(class_interface . (identifier) @name) @class
(class_implementation . (identifier) @name) @class
(protocol_declaration . (identifier) @name) @class
(method_declaration (method_type) . (identifier) @name) @function
(method_definition (method_type) . (identifier) @name (compound_statement) @body) @function

(class_interface superclass: (identifier) @reference)
(message_expression receiver: (_) . method: (identifier) @reference)
(message_expression receiver: (identifier) @reference (#match? @reference "^[A-Z]"))
