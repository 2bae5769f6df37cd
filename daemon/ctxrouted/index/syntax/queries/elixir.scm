(call target: (identifier) @_form (arguments . (alias) @name) (do_block) @body
  (#any-of? @_form "defmodule" "defprotocol" "defimpl")) @class @qualified
(call
  target: (identifier) @_form
  (arguments . [
    (identifier) @name
    (call target: (identifier) @name)
    (binary_operator left: [(identifier) @name (call target: (identifier) @name)] operator: "when")])
  (do_block)? @body
  (#any-of? @_form "def" "defp" "defmacro" "defmacrop" "defguard" "defguardp" "defdelegate")) @function @clause
(call target: (identifier) @_form (arguments . (string) @name) (do_block) @body (#eq? @_form "describe")) @class
(call target: (identifier) @_form (arguments . (string) @name) (do_block) @body (#eq? @_form "test")) @function
(call target: (identifier) @_form (arguments . (string) @name) (do_block) (#any-of? @_form "schema" "scope")) @key

(call target: (identifier) @reference
  (#not-match? @reference "^(def\\w*|alias|import|use|require|doc|moduledoc|spec|impl|if|case|cond|with|for)$"))
(call target: (dot right: (identifier) @reference))
(alias) @reference

(call target: (identifier) @_form (arguments . [(alias) (dot)] @imports) (#any-of? @_form "alias" "import" "use" "require"))

(unary_operator operand: (call target: (identifier) @_form) (#eq? @_form "doc")) @comment
(unary_operator operand: (call target: (identifier) @_form) (#eq? @_form "moduledoc")) @docstring
(unary_operator operand: (call target: (identifier) @_form) (#any-of? @_form "spec" "impl")) @prefix
(comment) @comment
