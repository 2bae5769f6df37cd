(field_definition property: (_) @name value: [(arrow_function body: (_) @body) (function_expression body: (_) @body)]) @function
(field_definition property: (_) @name value: (_)) @constant

(class_heritage [(identifier) @reference (member_expression property: (_) @reference)])
