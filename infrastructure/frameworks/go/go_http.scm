((call_expression
  function: (selector_expression operand: (_) @router field: (_) @verb)
  arguments: (_) @arguments) @call
  (#any-of? @verb
    "Handle" "HandleFunc" "Group" "Any" "Match"
    "GET" "POST" "PUT" "PATCH" "DELETE" "HEAD" "OPTIONS"))

; A router that is handed to a function, which adds its routes.
(expression_statement
  (call_expression function: (_) @function arguments: (argument_list (identifier) @router)))
