(function_definition name: (_) @name) @function
(program (variable_assignment name: (variable_name) @name) @constant)
(declaration_command (variable_assignment name: (variable_name) @name) @constant)

(command_name (word) @reference (#match? @reference "^[A-Za-z_]"))

(command name: (command_name) @_callee . argument: [(word) @import (raw_string) @import (string . (string_content) @import .)]
  (#any-of? @_callee "source" "."))
; A path that starts with a variable nearly always starts at the script's folder.
(command name: (command_name) @_callee . argument: [(string (_) . (string_content) @import .) (concatenation (word) @import .)]
  (#any-of? @_callee "source" ".") (#match? @import "^/") (#set! prefix "."))

(comment) @comment
((comment) @docstring (#match? @docstring "^#!"))
