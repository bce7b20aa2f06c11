(class_declaration
  declaration_kind: ["class" "struct" "enum" "actor"] name: (_) @name body: (_) @body) @definition.class
(protocol_declaration name: (_) @name body: (_) @body) @definition.class
(typealias_declaration "typealias" . (type_identifier) @name) @definition.type
(macro_declaration "macro" . (simple_identifier) @name) @definition.function

; With its node named, a pattern for a function takes a quarter of a second to compile.
(_ "func" . _ @name (function_body)? @body) @definition.function
(init_declaration "init" @name body: (_)? @body) @definition.function
(deinit_declaration "deinit" @name body: (_) @body) @definition.function
(subscript_declaration "subscript" @name (computed_property) @body) @definition.function
(_ (pattern (simple_identifier) @name) (computed_property) @body) @definition.function
(source_file (property_declaration (pattern (simple_identifier) @name)) @definition.variable)
((property_declaration
  (modifiers (property_modifier) @_static) (pattern (simple_identifier) @name)) @definition.variable
  (#eq? @_static "static"))

; An extension is no symbol. What it holds belongs to the type that it extends.
(class_declaration
  declaration_kind: "extension"
  name: (_) @receiver
  body: (_ [
    (_ "func" . _ @name (function_body)? @body) @definition.function
    (init_declaration "init" @name body: (_) @body) @definition.function
    (subscript_declaration "subscript" @name (computed_property) @body) @definition.function
    (_ (pattern (simple_identifier) @name) (computed_property) @body) @definition.function
    (property_declaration (pattern (simple_identifier) @name) !computed_value) @definition.variable
    (typealias_declaration "typealias" . (type_identifier) @name) @definition.type
    (class_declaration name: (_) @name body: (_) @body) @definition.class
    (protocol_declaration name: (_) @name body: (_) @body) @definition.class]))
(source_file (_ (modifiers (visibility_modifier ["private" "fileprivate"]))) @trait.private)

; Quick's examples.
((call_expression
  (simple_identifier) @_runner
  (call_suffix
    (value_arguments . (value_argument (line_string_literal) @name)) (lambda_literal) @body)) @definition.test
  (#eq? @_runner "it"))

(class_declaration
  declaration_kind: ["class" "struct" "enum" "actor"] (inheritance_specifier (user_type) @base))
(protocol_declaration (inheritance_specifier (user_type) @base))
(call_expression . [(simple_identifier) (navigation_expression)] @call)
(user_type) @mention.type
((navigation_expression target: (simple_identifier) @_type) @mention (#match? @_type "^[A-Z]"))

(class_body (property_declaration
  (pattern (simple_identifier) @field) (type_annotation (_) @type)? !computed_value))
(parameter (simple_identifier) @local . ":" . (_) @type)
(statements (property_declaration (pattern (simple_identifier) @local) (type_annotation (_) @type)?))
(lambda_parameter name: (simple_identifier) @local)
(for_statement item: (pattern (simple_identifier) @local))
(statements (_ bound_identifier: (_) @local))
