(class_declaration name: (_) @name body: (_) @body) @definition.class
(interface_declaration name: (_) @name body: (_) @body) @definition.class
(trait_declaration name: (_) @name body: (_) @body) @definition.class
(enum_declaration name: (_) @name body: (_) @body) @definition.class
(function_definition name: (_) @name body: (_) @body) @definition.function
(method_declaration name: (_) @name parameters: (_) @parameters body: (_)? @body) @definition.function
(program (const_declaration (const_element . (name) @name)) @definition.variable)
(function_call_expression
  function: (name) @_define (#eq? @_define "define")
  arguments: (arguments . (argument [(string) (encapsed_string)] @name))) @definition.variable
; Pest's tests.
(expression_statement
  (function_call_expression
    function: (name) @_test (#any-of? @_test "it" "test")
    arguments: (arguments
      . (argument [(string) (encapsed_string)] @name)
      (argument (anonymous_function body: (_) @body))))) @definition.test

(namespace_definition name: (_) @namespace body: (_)? @body) @import
[
  (namespace_use_declaration)
  (require_expression)
  (require_once_expression)
  (include_expression)
  (include_once_expression)
] @import

(base_clause [(name) (qualified_name)] @base)
(class_interface_clause [(name) (qualified_name)] @base)
(use_declaration [(name) (qualified_name)] @base)
(function_call_expression function: [(name) (qualified_name)] @call)
(member_call_expression object: (_) @object name: (name) @call)
(nullsafe_member_call_expression object: (_) @object name: (name) @call)
(scoped_call_expression scope: (_) @object name: (name) @call)
(object_creation_expression [(name) (qualified_name)] @call)

(named_type (_) @mention)
(attribute . (_) @mention)
(scoped_call_expression scope: [(name) (qualified_name)] @mention)
(scoped_property_access_expression scope: [(name) (qualified_name)] @mention)
(class_constant_access_expression . [(name) (qualified_name)] @mention)
(binary_expression "instanceof" [(name) (qualified_name)] @mention)
[(primary_expression/name) (primary_expression/qualified_name)] @mention

(property_declaration type: (_) @type (property_element name: (variable_name (name) @field)))
(property_promotion_parameter type: (_) @type name: (variable_name (name) @field))
(property_promotion_parameter type: (_) @type name: (_) @local)
(simple_parameter type: (_) @type name: (_) @local)
(assignment_expression
  left: (variable_name) @local
  right: (object_creation_expression . [(name) (qualified_name)] @type))
