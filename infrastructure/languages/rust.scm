(function_item name: (_) @name body: (_) @body) @definition.function
(function_signature_item name: (_) @name) @definition.function
(impl_item
  type: (_) @receiver
  body: (declaration_list (function_item name: (_) @name body: (_) @body) @definition.function))
(macro_definition name: (_) @name) @definition.function
(struct_item name: (_) @name body: (_)? @body) @definition.class
(trait_item name: (_) @name body: (_) @body) @definition.class
(enum_item name: (_) @name body: (_) @body) @definition.type
(union_item name: (_) @name body: (_) @body) @definition.type
(source_file (type_item name: (_) @name) @definition.type)
(const_item name: (_) @name) @definition.variable
(static_item name: (_) @name) @definition.variable

[(use_declaration) (mod_item) (extern_crate_declaration)] @import

(trait_item bounds: (trait_bounds [(type_identifier) (scoped_type_identifier)] @base))
(call_expression function: [(identifier) (scoped_identifier) (field_expression)] @call)
(generic_function function: (_) @call)
(macro_invocation macro: (_) @call)

[(type_identifier) (scoped_type_identifier)] @mention
(arguments [(identifier) (scoped_identifier)] @mention)
(binary_expression [(identifier) (scoped_identifier)] @mention)
(field_initializer value: [(identifier) (scoped_identifier)] @mention)
(let_declaration value: [(identifier) (scoped_identifier)] @mention)
(match_pattern (scoped_identifier) @mention)
(tuple_struct_pattern type: (_) @mention)

; A macro's arguments are bare tokens. What stands before a bracket or `::` is taken for a name.
(token_tree ["(" "[" "{" "," "&" "!" "=" ";"] . (identifier) @mention . [(token_tree) "::"])

(field_declaration name: (_) @field type: (_) @type)
(parameter pattern: (identifier) @local type: (_) @type)
(let_declaration pattern: (identifier) @local type: (_)? @type)
(closure_parameters (identifier) @local)
(tuple_pattern (identifier) @local)
(for_expression pattern: (identifier) @local)
