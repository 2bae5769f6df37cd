; `TEST(Suite, Name) { ... }` reads as a function named TEST.
(function_definition
  !type
  declarator: (function_declarator
    declarator: (identifier) @_macro
    parameters: (parameter_list . (parameter_declaration) @owner . (parameter_declaration) @name .))
  (#match? @_macro "^(TYPED_)?TEST(_[FP])?$")) @function

(field_declaration declarator: [
  (function_declarator declarator: [(field_identifier) (operator_name)] @name)
  (_ (function_declarator declarator: [(field_identifier) (operator_name)] @name))]) @prototype
(declaration declarator: [
  (function_declarator declarator: [(destructor_name) (operator_name)] @name)
  (reference_declarator (function_declarator declarator: [(identifier) (operator_name)] @name))]) @prototype
(class_specifier
  name: [(type_identifier) @name (template_type name: (_) @name) (qualified_identifier name: (type_identifier) @name)]
  body: (_)) @class
(struct_specifier
  name: [(template_type name: (_) @name) (qualified_identifier name: (type_identifier) @name)]
  body: (_)) @class
(alias_declaration name: (_) @name) @class
(concept_definition name: (_) @name) @class
(field_declaration declarator: (field_identifier) @name default_value: (_)) @constant

(qualified_identifier name: (identifier) @reference)
(template_function name: (identifier) @reference)
(template_method name: (field_identifier) @reference)

(template_declaration "template" @prefix parameters: (_) @prefix)
