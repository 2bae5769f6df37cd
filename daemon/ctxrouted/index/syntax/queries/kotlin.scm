(function_declaration (user_type (identifier) @owner) . name: (_) @name (function_body) @body) @function
(function_declaration name: (_) @name (function_body) @body) @function
(function_declaration name: (_) @name) @function
(secondary_constructor "constructor" @name (block) @body) @function
(secondary_constructor "constructor" @name) @function
(class_declaration name: (_) @name [(class_body) (enum_class_body)] @body) @class
(class_declaration name: (_) @name (primary_constructor (class_parameters ")" @body))) @class
(class_declaration name: (_) @name) @class
(object_declaration name: (_) @name) @class
(type_alias type: (identifier) @name) @class
(source_file (property_declaration (variable_declaration . (identifier) @name)) @constant)
(class_body (property_declaration (variable_declaration . (identifier) @name)) @constant)

(call_expression . [(identifier) @reference (navigation_expression (identifier) @reference .)])
(user_type (identifier) @reference)

(import (qualified_identifier) @import)

[(line_comment) (block_comment)] @comment
