; A companion object is no symbol, so its members are those of its class.
(class_declaration name: (_) @name (primary_constructor)? @parameters [(class_body) (enum_class_body)]? @body) @definition.class
(object_declaration name: (_) @name (class_body)? @body) @definition.class
(type_alias type: (identifier) @name) @definition.type
(function_declaration name: (_) @name (function_value_parameters) @parameters (function_body)? @body) @definition.function
(function_declaration
  [(user_type) (nullable_type)] @receiver
  name: (_) @name
  (function_value_parameters) @parameters
  (function_body)? @body) @definition.function
(source_file (property_declaration (variable_declaration (identifier) @name)) @definition.variable)
(property_declaration (variable_declaration (identifier) @name) (getter) @body) @definition.variable
(property_declaration
  (modifiers (property_modifier))
  (variable_declaration (identifier) @name)) @definition.variable

; An extension inherits, as it were, from the type that it extends.
(source_file (function_declaration [(user_type) (nullable_type)] @base name: (_)) @trait.extension)
(source_file (property_declaration [(user_type) (nullable_type)] (variable_declaration)) @trait.extension)
(source_file (_ (modifiers (visibility_modifier "private"))) @trait.private)

[(package_header) (import)] @import

(delegation_specifier
  [(user_type) @base (constructor_invocation (user_type) @base) (explicit_delegation . (user_type) @base)])
(call_expression . [(identifier) (navigation_expression)] @call)
(infix_expression . (_) @object . (identifier) @call)
(user_type) @mention.type
[(navigation_expression) (callable_reference)] @mention
(expression/identifier) @mention

(enum_entry (identifier) @field)
(class_parameter (identifier) @field . [(user_type) (nullable_type)] @type)
(class_body
  (property_declaration (variable_declaration (identifier) @field [(user_type) (nullable_type)]? @type)))
(class_body
  (property_declaration
    (variable_declaration (identifier) @field .)
    (call_expression . (identifier) @type (#match? @type "^[A-Z]"))))
(parameter (identifier) @local [(user_type) (nullable_type)]? @type)
(variable_declaration (identifier) @local [(user_type) (nullable_type)]? @type)
(property_declaration
  (variable_declaration (identifier) @local .)
  (call_expression . (identifier) @type (#match? @type "^[A-Z]")))
(catch_block (identifier) @local (user_type) @type)
