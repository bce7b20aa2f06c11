(class_declaration name: (_) @name body: (_) @body) @definition.class
(interface_declaration name: (_) @name body: (_) @body) @definition.class
(trait_declaration name: (_) @name body: (_) @body) @definition.class
(enum_declaration name: (_) @name body: (_) @body) @definition.class
(function_definition name: (_) @name body: (_) @body) @definition.function
(method_declaration name: (_) @name body: (_)? @body) @definition.function

(require_expression [(string) @import (binary_expression right: (string) @import)])
(require_once_expression [(string) @import (binary_expression right: (string) @import)])

(base_clause [(name) (qualified_name)] @base)
(class_interface_clause [(name) (qualified_name)] @base)
(function_call_expression function: [(name) (qualified_name)] @call)
(member_call_expression object: (_) @object name: (name) @call)
(scoped_call_expression scope: (_) @object name: (name) @call)
(object_creation_expression [(name) (qualified_name)] @call)

(named_type (_) @mention)
(scoped_call_expression scope: (name) @mention)
