(class_declaration name: (_) @name body: (_)? @body) @definition.class
(struct_declaration name: (_) @name body: (_)? @body) @definition.class
(record_declaration name: (_) @name body: (_)? @body) @definition.class
(interface_declaration name: (_) @name body: (_)? @body) @definition.class
(enum_declaration name: (_) @name body: (_)? @body) @definition.type
(delegate_declaration name: (_) @name) @definition.type
(method_declaration name: (_) @name body: (_)? @body) @definition.function
(constructor_declaration name: (_) @name body: (_)? @body) @definition.function

(base_list [(identifier) (qualified_name)] @base)
(invocation_expression function: (_) @call)
(object_creation_expression type: (_) @call)

(parameter type: (identifier) @mention)
(variable_declaration type: (identifier) @mention)
(type_argument_list (identifier) @mention)

(parameter name: (_) @local)
(variable_declarator name: (_) @local)
