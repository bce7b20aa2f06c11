(class_definition name: (_) @name body: (_) @body) @definition.class
(class_definition (mixin_application_class . (identifier) @name)) @definition.class
(mixin_declaration (identifier) @name (class_body) @body) @definition.class
(enum_declaration name: (_) @name body: (_) @body) @definition.class
(extension_declaration name: (_) @name body: (_) @body) @definition.class
(extension_type_declaration name: (_) @name body: (_) @body) @definition.class
(type_alias (type_identifier) @name . ["=" (type_parameters) (formal_parameter_list)]) @definition.type

; A body follows its signature and is no part of it. `extent` in dart.py joins them.
((program [
  (function_signature name: (_) @name)
  (getter_signature name: (_) @name)
  (setter_signature name: (_) @name)] @definition.function . (function_body) @body)
  (#not-eq? @name "main"))
; A `main` that declares tests would hide them.
((program (function_signature name: (_) @name) @definition.function . (function_body) @body)
  (#eq? @name "main") (#not-match? @body "\\b(test|testWidgets)[(]"))
(lambda_expression (function_signature name: (_) @name) (function_body) @body) @definition.function
((method_signature [
  (function_signature name: (_) @name)
  (getter_signature name: (_) @name)
  (setter_signature name: (_) @name)
  (operator_signature "operator" @name . _ @name)
  (constructor_signature (identifier) @name . (formal_parameter_list))
  (factory_constructor_signature (identifier) @name . (formal_parameter_list))])
  @definition.function . (function_body) @body)
((declaration [
  (function_signature name: (_) @name)
  (getter_signature name: (_) @name)
  (constructor_signature (identifier) @name . (formal_parameter_list))
  (constant_constructor_signature (identifier) @name . (formal_parameter_list))
  (factory_constructor_signature (identifier) @name . (formal_parameter_list))
  (redirecting_factory_constructor_signature (identifier) @name . (formal_parameter_list))])
  @definition.function . ";" @body)
(static_final_declaration . (identifier) @name) @definition.variable

((expression_statement
  . (identifier) @_runner
  . (selector (argument_part (arguments
    . (argument (string_literal) @name)
    (argument (function_expression body: (_) @body)))))) @definition.test
  (#any-of? @_runner "test" "testWidgets"))

[(import_specification) (library_export) (part_directive) (part_of_directive)] @import

(superclass (type_identifier) @base)
(mixins (type_identifier) @base)
(interfaces (type_identifier) @base)

; A call has no node either: it is a run of selectors after a name.
((identifier) @call . (selector (argument_part))
  (#not-match? @call "^(expect|test|group|setUp|tearDown|print)$"))
([(identifier) (this) (selector)] @object . (selector (_ (identifier) @call)) . (selector (argument_part)))
((super) @object . (unconditional_assignable_selector (identifier) @call) . (selector (argument_part)))
([(identifier) (selector) (cascade_section)] @object
  . (cascade_section (cascade_selector (identifier) @call) . (argument_part)))
((identifier) @object . (selector (_ (identifier) @mention)))
(type_identifier) @mention.type
(annotation name: (_) @mention)
(argument (identifier) @mention)
(named_argument (identifier) @mention)
(return_statement (identifier) @mention)

(declaration
  (type_identifier)? @type (initialized_identifier_list (initialized_identifier . (identifier) @field)))
(formal_parameter (type_identifier)? @type (identifier) @local)
(initialized_variable_definition (type_identifier)? @type name: (_) @local)
(for_statement (_ name: (identifier) @local))
