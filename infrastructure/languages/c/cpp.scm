(class_specifier name: (_) @name body: (_) @body) @definition.class
(alias_declaration name: (_) @name) @definition.type
(concept_definition name: (_) @name) @definition.type
(field_declaration
  declarator: [
    (function_declarator declarator: [(field_identifier) (operator_name)] @name)
    (_ (function_declarator declarator: [(field_identifier) (operator_name)] @name))] @parameters
  ) @definition.function @trait.prototype
(declaration
  declarator: (function_declarator declarator: [(destructor_name) (operator_name)] @name)
  ) @definition.function @trait.prototype
(declaration declarator: (operator_cast) @name) @definition.function @trait.prototype @conversion
(function_definition
  declarator: [
    (operator_cast)
    (qualified_identifier name: [(operator_cast) (qualified_identifier name: (operator_cast))])] @name
  body: (_) @body) @definition.function @conversion
(template_declaration) @wrapper

(namespace_definition !name body: (declaration_list (_) @trait.private))
; What an inline namespace declares, the one around it has too.
(namespace_definition . "namespace" name: (_) @namespace body: (_) @body)
; Within a class, `using` only repeats a member of a base.
(translation_unit [(using_declaration) (namespace_alias_definition)] @import)
(declaration_list [(using_declaration) (namespace_alias_definition)] @import)
(compound_statement [(using_declaration) (namespace_alias_definition)] @import)
(preproc_ifdef [(using_declaration) (namespace_alias_definition)] @import)

(base_class_clause [(type_identifier) (qualified_identifier) (template_type)] @base)
(qualified_identifier) @mention.type

(field_declaration type: (_) @type declarator: [(field_identifier) @field (_ (field_identifier) @field)])
(for_range_loop type: (_) @type declarator: [(identifier) @local (_ (identifier) @local)])
(reference_declarator (identifier) @local)
