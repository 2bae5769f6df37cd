; A lower-case tag is HTML.
(jsx_opening_element name: [(identifier) @reference (member_expression property: (_) @reference)] (#match? @reference "^[A-Z]"))
(jsx_self_closing_element name: [(identifier) @reference (member_expression property: (_) @reference)] (#match? @reference "^[A-Z]"))
