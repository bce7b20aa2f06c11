(class_definition name: (_) @name body: (_)? @body) @definition.class
(object_definition name: (_) @name body: (_)? @body) @definition.class
(trait_definition name: (_) @name body: (_)? @body) @definition.class
(enum_definition name: (_) @name body: (_)? @body) @definition.class
(type_definition name: (_) @name) @definition.type
(function_definition name: (_) @name body: (_) @body) @definition.function
(extension_definition
  (parameters . (parameter type: (_) @receiver))
  (function_definition name: (_) @name body: (_) @body) @definition.function)
(function_declaration name: (_) @name) @definition.function
(given_definition name: (_) @name body: (_)? @body) @definition.variable
(compilation_unit (val_definition pattern: (identifier) @name) @definition.variable)
(object_definition (template_body (val_definition pattern: (identifier) @name) @definition.variable))
; A package object is no symbol, so its members are those of its package.
(package_object (template_body (val_definition pattern: (identifier) @name) @definition.variable))

; test("…") { }, then test("…") - { }, then "…" in { } and its like.
((call_expression
  function: (call_expression function: (identifier) @_runner arguments: (arguments . (string) @name))
  arguments: (_) @body) @definition.test
  (#any-of? @_runner "test" "it" "property" "Scenario"))
((infix_expression
  left: (call_expression function: (identifier) @_runner arguments: (arguments . (string) @name))
  right: (_) @body) @definition.test
  (#eq? @_runner "test"))
((infix_expression
  left: [(string) @name (infix_expression right: (string) @name)]
  operator: (identifier) @_runner
  right: (_) @body) @definition.test
  (#eq? @_runner "in"))

[(import_declaration) (package_clause !body)] @import
(package_clause name: (_) @namespace body: (_) @body)
(package_object name: (_) @namespace body: (_) @body)

(extends_clause type: [(type_identifier) @base (stable_type_identifier) @base (generic_type type: (_) @base)])
(call_expression function: [(identifier) (field_expression)] @call)
(generic_function function: [(identifier) (field_expression)] @call)
[(type_identifier) (stable_type_identifier)] @mention.type
(arguments (identifier) @mention)
((field_expression value: (identifier) @_object) @mention (#match? @_object "^[A-Z]"))

(class_parameter name: (_) @field type: (_) @type)
(parameter name: (_) @local type: (_) @type)
(val_definition pattern: (identifier) @local type: (_)? @type)
(var_definition pattern: (identifier) @local type: (_)? @type)
(lambda_expression parameters: (identifier) @local)
(binding name: (_) @local)
