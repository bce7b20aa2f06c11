((call function: [(identifier) @verb (attribute attribute: (_) @verb)] arguments: (_) @arguments)
  (#any-of? @verb "path" "re_path" "url"))

((call function: (attribute object: (_) @router attribute: (_) @verb) arguments: (_) @arguments)
  (#eq? @verb "register"))

(augmented_assignment left: (identifier) @router right: [(identifier) (attribute)] @child)
(assignment left: (identifier) @router right: (attribute) @child)
