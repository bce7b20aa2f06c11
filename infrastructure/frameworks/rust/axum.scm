((attribute_item) @_mark . (attribute_item)* . [(mod_item) (function_item)] @tests
  (#match? @_mark "^#\\[(cfg\\(test\\)|(\\w+::)*test[\\](])"))

(function_item) @function
(let_declaration pattern: (identifier) @variable value: (_) @value)
(assignment_expression left: (identifier) @variable right: (_) @value)
(call_expression function: (field_expression)) @value
