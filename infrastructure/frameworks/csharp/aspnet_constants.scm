((variable_declaration
  type: (predefined_type) @_type
  (variable_declarator name: (_) @name (_) @value .))
  (#eq? @_type "string"))
