; What JavaScript and TypeScript share.

(function_declaration name: (_) @name body: (_) @body) @definition.function
(generator_function_declaration name: (_) @name body: (_) @body) @definition.function
(method_definition name: (_) @name body: (_) @body) @definition.function
(class_declaration name: (_) @name body: (_) @body) @definition.class
(variable_declarator name: (identifier) @name value: (class body: (_) @body)) @definition.class
(variable_declarator
  name: (identifier) @name
  value: [(arrow_function body: (_) @body) (function_expression body: (_) @body)])
  @definition.function
(pair
  key: [(property_identifier) (string)] @name
  value: [
    (arrow_function body: (statement_block) @body)
    (function_expression body: (_) @body)]) @definition.function
(assignment_expression
  left: (member_expression property: (_) @name)
  right: [(arrow_function body: (_) @body) (function_expression body: (_) @body)])
  @definition.function
(export_statement
  "default" @name
  value: [(arrow_function body: (_) @body) (function_expression body: (_) @body)])
  @definition.function
(export_statement "default" @name value: (class body: (_) @body)) @definition.class
(export_statement "default" @name value: [(object) (call_expression)]) @definition.variable

(program [
  (lexical_declaration (variable_declarator name: (identifier) @name) @definition.variable)
  (variable_declaration (variable_declarator name: (identifier) @name) @definition.variable)])
(export_statement [
  (lexical_declaration (variable_declarator name: (identifier) @name) @definition.variable)
  (variable_declaration (variable_declarator name: (identifier) @name) @definition.variable)])
(export_statement declaration: (_)) @wrapper

((call_expression
  function: [
    (identifier) @_runner
    (member_expression object: (identifier) @_runner)
    (call_expression function: (member_expression object: (identifier) @_runner))]
  arguments: (arguments
    . [(string) (template_string)] @name
    [(arrow_function body: (_) @body) (function_expression body: (_) @body)])) @definition.test
  (#any-of? @_runner "it" "test"))

; A route's handler, written in place, goes by its method and path.
((call_expression
  function: (member_expression property: (_) @_method @name)
  arguments: (arguments
    . (string) @name
    [(arrow_function body: (statement_block) @body) (function_expression body: (_) @body)] .))
  @definition.function
  (#any-of? @_method "get" "post" "put" "patch" "delete" "all"))

[(import_statement) (export_statement)] @import
(call_expression function: (import)) @import
((call_expression function: (identifier) @_require) @import (#eq? @_require "require"))
(program (expression_statement (assignment_expression left: (member_expression)) @import))
(program (lexical_declaration (variable_declarator name: [(object_pattern) (array_pattern)] @import)))

(call_expression function: [(identifier) (member_expression)] @call)
(new_expression constructor: [(identifier) (member_expression)] @call)

; A Vue component inherits the methods of its mixins.
((pair key: (_) @_key value: [(identifier) @base (array (identifier) @base)])
  (#any-of? @_key "mixins" "extends"))

(arguments [(identifier) (member_expression)] @mention)
(pair value: [(identifier) (member_expression)] @mention)
(binary_expression [(identifier) (member_expression)] @mention)
(variable_declarator value: [(identifier) (member_expression)] @mention)
(return_statement [(identifier) (member_expression)] @mention)
(subscript_expression object: (identifier) @mention)
(shorthand_property_identifier) @mention

(variable_declarator name: (identifier) @local)
(shorthand_property_identifier_pattern) @local
(array_pattern (identifier) @local)
(pair_pattern value: (identifier) @local)
(for_in_statement kind: _ left: (identifier) @local)
(arrow_function parameter: (identifier) @local)
