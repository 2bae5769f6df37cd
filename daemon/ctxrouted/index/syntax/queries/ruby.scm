(method name: (_) @name) @function
(singleton_method name: (_) @name) @function
(class name: [(constant) @name (scope_resolution name: (_) @name)]) @class
(module name: [(constant) @name (scope_resolution name: (_) @name)]) @class
(assignment left: (constant) @name) @constant

(call
  method: (identifier) @_callee
  arguments: (argument_list . [(string) @name (constant) @name (scope_resolution name: (_) @name)])
  block: (_) @body
  (#any-of? @_callee "describe" "context" "feature" "shared_examples" "shared_examples_for" "shared_context")) @class
(call
  method: (identifier) @_callee
  arguments: (argument_list . (string) @name)
  block: (_) @body
  (#any-of? @_callee "it" "specify" "scenario" "test")) @function
(call
  method: (identifier) @_callee
  arguments: (argument_list . [(string) (simple_symbol)] @name)
  block: (_) @body
  (#any-of? @_callee "create_table" "task" "get" "post" "put" "patch" "delete")) @key

(call method: (identifier) @reference)
(constant) @reference

(call !receiver method: (identifier) @_callee arguments: (argument_list . (string . (string_content) @import .))
  (#any-of? @_callee "require" "load"))
(call !receiver method: (identifier) @_callee arguments: (argument_list . (string . (string_content) @import .))
  (#eq? @_callee "require_relative") (#set! prefix "./"))
(call method: (identifier) @_callee arguments: (argument_list . (simple_symbol) . (string . (string_content) @import .))
  (#eq? @_callee "autoload"))

(comment) @comment
