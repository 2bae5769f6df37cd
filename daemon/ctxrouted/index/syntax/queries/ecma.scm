; What JavaScript and TypeScript share.

(function_declaration name: (_) @name) @function @clause
(generator_function_declaration name: (_) @name) @function
(method_definition name: (_) @name) @function
(class_declaration name: (_) @name) @class
(variable_declarator name: (identifier) @name value: (class body: (_) @body)) @class
(variable_declarator
  name: (identifier) @name
  value: [(arrow_function body: (_) @body) (function_expression body: (_) @body) (generator_function body: (_) @body)]) @function
(pair
  key: [(property_identifier) (string)] @name
  value: [(arrow_function body: (statement_block) @body) (function_expression body: (_) @body)]) @function
(assignment_expression
  left: (member_expression
    object: (member_expression object: (identifier) @owner property: (_) @_prototype)
    property: (_) @name)
  right: [(arrow_function body: (_) @body) (function_expression body: (_) @body)]
  (#eq? @_prototype "prototype")) @function
(assignment_expression
  left: (member_expression property: (_) @name)
  right: [(arrow_function body: (_) @body) (function_expression body: (_) @body)]) @function
(function_expression name: (_) @name) @function
(export_statement "default" @name value: [(arrow_function body: (_) @body) (function_expression !name body: (_) @body)]) @function
(export_statement "default" @name value: (class !name body: (_) @body)) @class

(variable_declarator
  name: (identifier) @name
  value: (call_expression
    function: [(identifier) @_wrapper (member_expression property: (_) @_wrapper)]
    arguments: (arguments . [(arrow_function body: (_) @body) (function_expression !name body: (_) @body)]))
  (#any-of? @_wrapper "memo" "forwardRef" "useCallback" "observer" "debounce" "throttle")) @function

; What a module exports through a wrapper, such as `exports.send = onCall({}, async () => {...})`.
(assignment_expression
  left: (member_expression object: (_) @_module property: (_) @name)
  right: (call_expression
    arguments: (arguments [(arrow_function body: (statement_block) @body) (function_expression !name body: (_) @body)]))
  (#any-of? @_module "exports" "module.exports")) @function
(export_statement declaration: (_ (variable_declarator
  name: (identifier) @name
  value: (call_expression
    arguments: (arguments [(arrow_function body: (statement_block) @body) (function_expression !name body: (_) @body)]))) @function))
(assignment_expression left: (member_expression object: (_) @_module property: (_) @name) right: (_) @_value
  (#any-of? @_module "exports" "module.exports") (#not-match? @_value "^([\\w.]+$|function|class|require\\()")) @constant

; The handler of a route or an event.
(call_expression
  function: (member_expression property: (_) @_verb)
  arguments: (arguments . (string) @name [(arrow_function body: (_) @body) (function_expression !name body: (_) @body)] .)
  (#any-of? @_verb "get" "post" "put" "patch" "delete" "all" "on" "handle")) @key

; Test blocks, also as `it.only(...)` and `it.each(rows)(...)`.
(call_expression
  function: [(identifier) (member_expression) (call_expression)] @_callee
  arguments: (arguments . [(string) (template_string)] @name [(arrow_function body: (_) @body) (function_expression body: (_) @body)])
  (#match? @_callee "^(test\\.)?(describe|context|suite)($|\\.)")) @class
(call_expression
  function: [(identifier) (member_expression) (call_expression)] @_callee
  arguments: (arguments . [(string) (template_string)] @name [(arrow_function body: (_) @body) (function_expression body: (_) @body)])
  (#match? @_callee "^(it|test|bench)($|\\.)")) @function

; Anchored, because the variables of an anonymous callback have no symbol around them.
(program (lexical_declaration (variable_declarator name: (identifier) @name value: (_) @_value) @constant)
  (#not-match? @_value "^require\\("))
(program (variable_declaration (variable_declarator name: (identifier) @name value: (_) @_value) @constant)
  (#not-match? @_value "^require\\("))
(export_statement declaration: (_ (variable_declarator name: (identifier) @name) @constant))

(call_expression function: [(identifier) @reference (member_expression property: (_) @reference)])
(new_expression constructor: [(identifier) @reference (member_expression property: (_) @reference)])
(decorator (identifier) @reference)

(import_statement source: (string) @import)
(export_statement source: (string) @import)
(call_expression function: (import) arguments: (arguments . (string) @import))
(call_expression function: (identifier) @_callee arguments: (arguments . (string) @import) (#eq? @_callee "require"))

[(decorator) "export"] @prefix
(export_statement "default" @prefix)
(comment) @comment
