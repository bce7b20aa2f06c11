(function_definition name: (_) @name body: (_) @body) @definition.function
; A test of Bats, as `code` in shell.py rewrites it.
((pipeline
  (command name: (_) @_keyword argument: (_) @name)
  (compound_statement) @body) @definition.test
  (#eq? @_keyword "@test"))

((command name: (_) @_loader . argument: (_)) @import
  (#any-of? @_loader "source" "." "load"))

((command_name (word) @call) (#not-match? @call "[./]"))
((command name: (_) @_runner . argument: (word) @call)
  (#any-of? @_runner "trap" "run") (#not-match? @call "[./]"))
