(function_definition name: (identifier) @name) @function
(class_definition name: (identifier) @name) @class
(type_alias_statement . (type [(identifier) @name (generic_type (identifier) @name)])) @class
(assignment left: (identifier) @name right: (lambda body: (_) @body)) @function
(assignment left: (identifier) @name) @constant

(call function: [(identifier) @reference (attribute attribute: (identifier) @reference)])
(class_definition superclasses: (argument_list [(identifier) @reference (attribute attribute: (identifier) @reference)]))
(decorator [(identifier) @reference (attribute attribute: (identifier) @reference)])
(type [
  (identifier) @reference
  (attribute attribute: (identifier) @reference)
  (generic_type (identifier) @reference)
  (binary_operator (identifier) @reference)
  (subscript (identifier) @reference)])

(import_statement name: [(dotted_name) @import (aliased_import name: (dotted_name) @import)])
(import_from_statement module_name: (_) @from name: [(dotted_name) @import (aliased_import name: (dotted_name) @import)])
(import_from_statement module_name: (_) @import (wildcard_import))

(decorator) @prefix
(comment) @comment
(expression_statement . (string) @docstring .)
