(export_statement "default" @name)
(export_statement declaration: (_ name: (_) @name))
(export_statement declaration: (_ (variable_declarator name: [
  (identifier) @name
  (object_pattern [
    (shorthand_property_identifier_pattern) @name
    (pair_pattern value: (identifier) @name)])])))
(export_specifier name: (_) @name !alias)
(export_specifier alias: (_) @name)
