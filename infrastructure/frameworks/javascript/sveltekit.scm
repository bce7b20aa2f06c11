; The object may be followed by `satisfies Actions`.
((variable_declarator name: (identifier) @_name value: [(object) @actions (_ . (object) @actions)])
  (#eq? @_name "actions"))
