(abstract_class_declaration name: (_) @name body: (_) @body) @definition.class
(public_field_definition
  name: (_) @name
  value: [(arrow_function body: (_) @body) (function_expression body: (_) @body)])
  @definition.function
(interface_declaration name: (_) @name body: (_) @body) @definition.type
(enum_declaration name: (_) @name body: (_) @body) @definition.type
(type_alias_declaration name: (_) @name value: (_) @body) @definition.type
(ambient_declaration (function_signature name: (_) @name) @definition.function)

(import_require_clause) @import

(extends_clause value: [(identifier) (member_expression)] @base)
[(type_identifier) (nested_type_identifier)] @mention

(required_parameter (accessibility_modifier) pattern: (identifier) @field type: (_) @type)
(public_field_definition name: (_) @field type: (_) @type)
(required_parameter pattern: (identifier) @local type: (_)? @type)
(optional_parameter pattern: (identifier) @local)
