(create_table (object_reference name: (_) @name)) @class
(create_view (object_reference name: (_) @name)) @class
(create_materialized_view (object_reference name: (_) @name)) @class
(create_type (object_reference name: (_) @name)) @class
(create_function (object_reference name: (_) @name) (function_body)? @body) @function
(create_trigger (keyword_trigger) . (object_reference name: (_) @name)) @function
(alter_table (object_reference name: (_) @name)) @key

(object_reference name: (_) @reference)

[(comment) (marginalia)] @comment
