((call_expression
  function: (member_expression object: (_) @router property: (_) @verb)
  arguments: (arguments) @arguments)
  (#any-of? @verb "get" "post" "put" "patch" "delete" "head" "options" "all" "use"))

; A table of routers that a loop mounts: `{ path: "/users", router: users }`.
((object (pair key: (_) @_key value: (identifier) @child)) @entry
  (#any-of? @_key "route" "router"))
