(class_specifier name: (_) @name body: (_) @body) @definition.class
(alias_declaration name: (_) @name) @definition.type
(template_declaration) @wrapper

(base_class_clause [(type_identifier) (qualified_identifier)] @base)

(reference_declarator (identifier) @local)
