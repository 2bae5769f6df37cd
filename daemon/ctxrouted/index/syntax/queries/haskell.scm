(signature name: (_) @name type: [(function) (context) (forall)]) @function
(signature name: (_) @name) @constant
(function name: (_) @name . (patterns) @body) @function @clause
(bind name: (_) @name match: (match expression: [(do) (lambda) (lambda_case)]) @body) @function @clause
(bind name: (_) @name) @constant @clause
(data_type name: (_) @name) @class
(newtype name: (_) @name) @class
(type_synonym name: (_) @name) @class
(type_family name: (_) @name) @class
(class name: (_) @name) @class
(instance patterns: (type_patterns . [(name) @name (parens [(name) @name (apply constructor: (name) @name)])])) @class
(instance name: (_) @name patterns: (type_patterns . (parens (apply constructor: (apply))))) @class

(apply function: [(variable) @reference (constructor) @reference (qualified id: (_) @reference)])
(infix left_operand: (variable) @reference operator: (operator) @_operator (#any-of? @_operator "$" "." "<$>"))
(name) @reference

(import module: (module) @import)

(pragma) @prefix
[(comment) (haddock)] @comment
