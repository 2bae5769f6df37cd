(function_definition name: (_) @name) @function
(method_declaration name: (_) @name) @function
(class_declaration name: (_) @name) @class
(interface_declaration name: (_) @name) @class
(trait_declaration name: (_) @name) @class
(enum_declaration name: (_) @name) @class
(const_declaration (const_element . (name) @name)) @constant
(property_declaration (property_element name: (variable_name (name) @name) default_value: (_))) @constant

(function_call_expression function: [(name) @reference (qualified_name (name) @reference)])
(member_call_expression name: (name) @reference)
(nullsafe_member_call_expression name: (name) @reference)
(scoped_call_expression (name) @reference)
(class_constant_access_expression . (name) @reference)
(object_creation_expression [(name) @reference (qualified_name (name) @reference)])
(named_type [(name) @reference (qualified_name (name) @reference)])
(base_clause [(name) @reference (qualified_name (name) @reference)])
(class_interface_clause [(name) @reference (qualified_name (name) @reference)])
(use_declaration [(name) @reference (qualified_name (name) @reference)])
(attribute (name) @reference)

(namespace_use_declaration) @imports
(require_expression [(string) @import (encapsed_string) @import (parenthesized_expression [(string) (encapsed_string)] @import)])
(require_once_expression [(string) @import (encapsed_string) @import (parenthesized_expression [(string) (encapsed_string)] @import)])
(include_expression [(string) @import (encapsed_string) @import (parenthesized_expression [(string) (encapsed_string)] @import)])
(include_once_expression [(string) @import (encapsed_string) @import (parenthesized_expression [(string) (encapsed_string)] @import)])
(binary_expression left: (name) @_folder right: [(string) (encapsed_string)] @import
  (#eq? @_folder "__DIR__") (#match? @import "\\.php.$") (#set! prefix "."))

(comment) @comment
