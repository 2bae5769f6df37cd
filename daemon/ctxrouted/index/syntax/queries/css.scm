(rule_set (selectors) @name) @key
(keyframes_statement (keyframes_name) @name) @key
(media_statement . (_) @name) @key

(import_statement [(string_value) @import (call_expression (arguments (string_value) @import))])

[(comment) (js_comment)] @comment
