(function_declaration name: (_) @name body: (_)? @body) @definition.function
(method_declaration
  receiver: (parameter_list (parameter_declaration type: (_) @receiver))
  name: (_) @name
  body: (_)? @body) @definition.function
(type_spec name: (_) @name type: (struct_type)) @definition.class
(type_spec name: (_) @name) @definition.type
(type_alias name: (_) @name) @definition.type
(method_elem name: (_) @name) @definition.function
(source_file (const_declaration (const_spec . name: (_) @name) @definition.variable))
(source_file (var_declaration (var_spec . name: (_) @name) @definition.variable))
(source_file (var_declaration (var_spec_list (var_spec . name: (_) @name) @definition.variable)))

[(package_clause) (import_spec)] @import

(field_declaration !name type: [(type_identifier) (qualified_type)] @base)
(call_expression function: [(identifier) (selector_expression)] @call)

[(type_identifier) (qualified_type)] @mention
(argument_list [(identifier) (selector_expression)] @mention)
(binary_expression [(identifier) (selector_expression)] @mention)
(expression_list [(identifier) (selector_expression)] @mention)
(keyed_element value: (literal_element [(identifier) (selector_expression)] @mention))

(field_declaration name: (_) @field type: (_) @type)
(parameter_declaration name: (_) @local type: (_) @type)
(var_spec name: (_) @local type: (_)? @type)
(short_var_declaration left: (expression_list (identifier) @local))
(short_var_declaration
  left: (expression_list . (identifier) @local .)
  right: (expression_list [
    (composite_literal type: (_) @type)
    (unary_expression operand: (composite_literal type: (_) @type))]))
(range_clause left: (expression_list (identifier) @local))
