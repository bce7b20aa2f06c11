(class_declaration name: (_) @name body: (_) @body) @definition.class
(interface_declaration name: (_) @name body: (_) @body) @definition.class
(enum_declaration name: (_) @name body: (_) @body) @definition.class
(record_declaration name: (_) @name body: (_) @body) @definition.class
(annotation_type_declaration name: (_) @name body: (_) @body) @definition.type
(method_declaration name: (_) @name parameters: (_) @parameters body: (_)? @body) @definition.function
(constructor_declaration name: (_) @name body: (_) @body) @definition.function
(field_declaration
  (modifiers "static")
  declarator: (variable_declarator name: (_) @name)) @definition.variable

[(package_declaration) (import_declaration)] @import

(superclass [(type_identifier) @base (scoped_type_identifier) @base (generic_type . (_) @base)])
(type_list [(type_identifier) @base (scoped_type_identifier) @base (generic_type . (_) @base)])
(method_invocation !object name: (_) @call)
(method_invocation object: (_) @object name: (_) @call)
(method_reference) @mention

[(type_identifier) (scoped_type_identifier) (field_access)] @mention
(marker_annotation name: (_) @mention)
(annotation name: (_) @mention)
(argument_list (identifier) @mention)
(binary_expression (identifier) @mention)
(return_statement (identifier) @mention)
(variable_declarator value: (identifier) @mention)
(assignment_expression right: (identifier) @mention)
(ternary_expression (identifier) @mention)
(array_access (identifier) @mention)
(array_initializer (identifier) @mention)
(dimensions_expr (identifier) @mention)
(switch_label (identifier) @mention)
(element_value_pair value: (identifier) @mention)
(annotation_argument_list (identifier) @mention)

(field_declaration type: (_) @type declarator: (variable_declarator name: (_) @field))
(formal_parameter type: (_) @type name: (_) @local)
(local_variable_declaration type: (_) @type declarator: (variable_declarator name: (_) @local))
(enhanced_for_statement type: (_) @type name: (_) @local)
(lambda_expression parameters: (identifier) @local)
(inferred_parameters (identifier) @local)
