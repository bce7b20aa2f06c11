(function_definition name: (identifier) @name body: (_) @body) @definition.function
(class_definition name: (identifier) @name body: (_) @body) @definition.class
(decorated_definition) @wrapper
(type_alias_statement left: (type) @name) @definition.type
(module (expression_statement (assignment left: (identifier) @name)) @definition.variable)

(block . (expression_statement (string (string_content) @doc)))

[(import_statement) (import_from_statement) (future_import_statement)] @import

(class_definition superclasses: (argument_list [(identifier) (attribute)] @base))
(class_definition superclasses: (argument_list (subscript value: (_) @base)))
(call function: [(identifier) (attribute)] @call)
(decorator [(identifier) (attribute)] @call)

(argument_list [(identifier) (attribute)] @mention)
(keyword_argument value: [(identifier) (attribute)] @mention)
(assignment right: [(identifier) (attribute)] @mention)
(return_statement [(identifier) (attribute)] @mention)
(comparison_operator [(identifier) (attribute)] @mention)
(subscript value: [(identifier) (attribute)] @mention)
(if_statement condition: [(identifier) (attribute)] @mention)
(for_statement right: [(identifier) (attribute)] @mention)
(except_clause [(identifier) (attribute)] @mention)
(raise_statement [(identifier) (attribute)] @mention)
(type [(identifier) (attribute)] @mention)

(parameters (identifier) @local)
(typed_parameter (identifier) @local type: (_) @type)
(default_parameter name: (identifier) @local)
(typed_default_parameter name: (identifier) @local)
(assignment left: (identifier) @local)
(pattern_list (identifier) @local)
(for_statement left: (identifier) @local)
(for_in_clause left: (identifier) @local)
(as_pattern_target (identifier) @local)
