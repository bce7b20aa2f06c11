; What C and C++ share.

(function_definition
  declarator: [
    (function_declarator declarator: (_) @name)
    (_ (function_declarator declarator: (_) @name))
    (_ (_ (function_declarator declarator: (_) @name)))]
  body: (_) @body) @definition.function
(function_definition
  declarator: (function_declarator
    declarator: (parenthesized_declarator (_ (function_declarator declarator: (_) @name))))
  body: (_) @body) @definition.function
(declaration
  declarator: [
    (function_declarator declarator: (identifier) @name)
    (_ . (function_declarator declarator: (identifier) @name))
    (pointer_declarator (pointer_declarator (function_declarator declarator: (identifier) @name)))] @parameters
  ) @definition.function @trait.prototype
(struct_specifier name: (_) @name body: (_) @body) @definition.class
(union_specifier name: (_) @name body: (_) @body) @definition.type
(enum_specifier name: (_) @name body: (_) @body) @definition.type
(type_definition
  declarator: [
    (type_identifier) @name
    (pointer_declarator (type_identifier) @name)
    (function_declarator (parenthesized_declarator (pointer_declarator (type_identifier) @name)))]
  ) @definition.type
(preproc_function_def name: (_) @name) @definition.function @trait.private

(function_definition (storage_class_specifier "static")) @trait.private
(declaration (storage_class_specifier "static")) @trait.private

(preproc_include) @import

(call_expression function: (_) @call)
(type_identifier) @mention.type
(argument_list (identifier) @mention)
(initializer_list (identifier) @mention)
(initializer_pair value: (identifier) @mention)

(parameter_declaration type: (_) @type declarator: [(identifier) @local (_ (identifier) @local)])
(declaration
  type: (_) @type
  declarator: [
    (identifier) @local
    (function_declarator declarator: (identifier) @local)
    (pointer_declarator declarator: (identifier) @local)
    (init_declarator declarator: [(identifier) @local (_ (identifier) @local)])])
(pointer_declarator declarator: (identifier) @local)

; A function whose head is a macro is told from others by its first argument: `COMMAND quit`.
(function_definition
  declarator: (function_declarator
    declarator: (identifier) @name @_macro
    parameters: (parameter_list . (parameter_declaration . (type_identifier) @name .)))
  body: (_) @body
  (#match? @_macro "^[A-Z][A-Z0-9_]+$")
  (#not-match? @_macro "^TEST")) @definition.function

; Tests that a macro defines: `TEST(Suite, Name) {…}`, `TEST_CASE("name") {…}` and their like.
(function_definition
  declarator: (function_declarator
    declarator: (identifier) @_macro
    parameters: (parameter_list . (_) @receiver . (_) @name .))
  body: (_) @body
  (#match? @_macro "^([A-Z_]+_)?TEST(_[A-Z]+)*$")) @definition.test
(function_definition
  declarator: (function_declarator
    declarator: (identifier) @_macro
    parameters: (parameter_list . (_) @name .))
  body: (_) @body
  (#match? @_macro "^([A-Z_]+_)?TEST(_[A-Z]+)*$")) @definition.test
(
  (expression_statement
    (call_expression
      function: (identifier) @_macro
      arguments: [
        (argument_list . (string_literal) @name)
        (argument_list . (identifier) . (string_literal) @name)
        (argument_list . (binary_expression left: (string_literal) @name))])) @definition.test
  .
  (compound_statement) @body @definition.test
  (#match? @_macro "^(SCENARIO|([A-Z_]+_)?TEST_CASE(_[A-Z]+)?)$"))
