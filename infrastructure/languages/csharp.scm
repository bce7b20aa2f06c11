(class_declaration name: (_) @name (type_parameter_list)? @type_parameters body: (_)? @body) @definition.class
(struct_declaration name: (_) @name (type_parameter_list)? @type_parameters body: (_)? @body) @definition.class
(record_declaration
  name: (_) @name
  (type_parameter_list)? @type_parameters
  (parameter_list)? @parameters
  body: (_)? @body) @definition.class
(interface_declaration name: (_) @name (type_parameter_list)? @type_parameters body: (_)? @body) @definition.class
(enum_declaration name: (_) @name body: (_)? @body) @definition.type
(delegate_declaration name: (_) @name (type_parameter_list)? @type_parameters) @definition.type
(method_declaration name: (_) @name parameters: (_) @parameters body: (_)? @body) @definition.function
(constructor_declaration name: (_) @name body: (_)? @body) @definition.function
(local_function_statement name: (_) @name body: (_)? @body) @definition.function
(operator_declaration "operator" @name operator: _ @name body: (_)? @body) @definition.function
(conversion_operator_declaration "operator" @name type: (_) @name body: (_)? @body) @definition.function
(indexer_declaration "this" @name [(accessor_list) (arrow_expression_clause)] @body) @definition.function
(field_declaration
  (modifier ["static" "const"])
  (variable_declaration (variable_declarator name: (_) @name))) @definition.variable
; A property is a symbol if it has code of its own.
(property_declaration name: (_) @name value: (arrow_expression_clause) @body) @definition.variable
(property_declaration
  name: (_) @name
  accessors: (accessor_list (accessor_declaration body: (_))) @body) @definition.variable

(class_declaration (modifier "partial")) @trait.partial
(struct_declaration (modifier "partial")) @trait.partial
(record_declaration (modifier "partial")) @trait.partial
(interface_declaration (modifier "partial")) @trait.partial
(class_declaration (modifier "file")) @trait.private
; An extension inherits, as it were, from the type that it extends.
(method_declaration
  parameters: (parameter_list . (parameter (modifier) @_this type: (_) @base))
  (#eq? @_this "this")) @trait.extension

(namespace_declaration name: (_) @namespace body: (_) @body)
(file_scoped_namespace_declaration name: (_) @namespace)
(using_directive) @import

(base_list [(identifier) (qualified_name) (generic_name)] @base)
(primary_constructor_base_type type: (_) @base)
(invocation_expression function: (_) @call)
(attribute name: (_) @annotation)
[(type/identifier) (type/qualified_name) (type/generic_name)] @mention.type
(nullable_type type: (_) @mention.type)
(array_type type: (_) @mention.type)
(explicit_interface_specifier (_) @mention.type)
(member_access_expression) @mention
(constant_pattern (identifier) @mention)
(argument (identifier) @mention .)

(field_declaration (variable_declaration type: (_) @type (variable_declarator name: (_) @field)))
(property_declaration type: (_) @type name: (_) @field)
(class_declaration (parameter_list (parameter type: (_) @type name: (_) @field)))
(record_declaration (parameter_list (parameter type: (_) @type name: (_) @field)))
(parameter type: (_)? @type name: (_) @local)
(implicit_parameter) @local
(variable_declaration type: (_) @type (variable_declarator name: (_) @local))
(variable_declarator name: (_) @local (object_creation_expression type: (_) @type))
(declaration_pattern type: (_) @type name: (_) @local)
(declaration_expression type: (_) @type name: (_) @local)
(foreach_statement type: (_) @type left: (identifier) @local)
