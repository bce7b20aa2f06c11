; Python routers, as FastAPI and Flask write them.

(decorator
  (call
    function: (attribute object: (_) @router attribute: (_) @verb)
    arguments: (_) @arguments))

((call function: (attribute object: (_) @router attribute: (_) @verb) arguments: (_) @arguments)
  (#any-of? @verb "include_router" "mount" "add_api_route" "register_blueprint" "add_url_rule"
    "add_namespace" "add_resource"))

((assignment
  left: (identifier) @router
  right: (call
    function: [(identifier) @verb (attribute attribute: (_) @verb)]
    arguments: (_) @arguments))
  (#match? @verb "(Router|Blueprint|^Api)$"))

; A project's own helper, which hands its `view_func` on to Flask.
((call
  function: (identifier) @verb
  arguments: (argument_list . (identifier) @router (keyword_argument name: (_) @_key)) @arguments)
  (#eq? @_key "view_func"))
