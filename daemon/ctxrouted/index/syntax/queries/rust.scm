(function_item name: (_) @name) @function
(function_signature_item name: (_) @name) @function
(macro_definition name: (_) @name @body) @function
(struct_item name: (_) @name) @class
(enum_item name: (_) @name) @class
(union_item name: (_) @name) @class
(trait_item name: (_) @name) @class
(type_item name: (_) @name) @class
(mod_item name: (_) @name body: (_)) @class
(impl_item type: [
  (type_identifier) @name
  (scoped_type_identifier name: (_) @name)
  (generic_type type: [(type_identifier) @name (scoped_type_identifier name: (_) @name)])
  (reference_type type: [(type_identifier) @name (generic_type type: (type_identifier) @name)])]) @class
(impl_item type: [(primitive_type) (tuple_type) (array_type) (pointer_type) (dynamic_type) (unit_type) (function_type)] @name) @class
(impl_item type: (reference_type type: [(primitive_type) (array_type) (dynamic_type) (scoped_type_identifier)] @name)) @class
(const_item name: (_) @name) @constant
(static_item name: (_) @name) @constant

; The grammar leaves a macro's argument as tokens, and `cfg_x! { ... }` often holds whole items.
(source_file (macro_invocation (token_tree . "{") @embedded))
(declaration_list (macro_invocation (token_tree . "{") @embedded))

(call_expression function: [(identifier) @reference (field_expression field: (_) @reference) (scoped_identifier name: (_) @reference)])
(generic_function function: [(identifier) @reference (field_expression field: (_) @reference) (scoped_identifier name: (_) @reference)])
(call_expression function: (scoped_identifier path: (identifier) @reference (#match? @reference "^[A-Z]")))
(macro_invocation macro: [(identifier) @reference (scoped_identifier name: (_) @reference)])
(macro_invocation (token_tree (identifier) @reference . (token_tree . "(")))
(type_identifier) @reference

(use_declaration argument: (_) @imports)
(mod_item name: (_) @import !body (#set! prefix "self::"))
(extern_crate_declaration name: (_) @import)
; In an inline module, `super` is this same file.
(mod_item body: (declaration_list (use_declaration argument: (_) @ignore (#match? @ignore "^super::(?!super)"))))

(attribute_item) @prefix
[(line_comment) (block_comment)] @comment
(line_comment inner: (_)) @docstring
