(method_declaration name: (_) @function parameters: (_) @parameters)
(variable_declarator name: (_) @variable (invocation_expression) @value)
(assignment_expression left: (identifier) @variable right: (invocation_expression) @value)
(invocation_expression) @value
