((class_definition
  name: (_) @class
  body: (block
    (decorated_definition
      (decorator (call function: (identifier) @_action arguments: (_) @arguments))
      definition: (function_definition name: (_) @name))))
  (#eq? @_action "action"))
