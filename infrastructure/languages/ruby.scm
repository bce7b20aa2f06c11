(class name: (_) @name body: (_)? @body) @definition.class
(module name: (_) @name body: (_)? @body) @definition.class
(method name: (_) @name body: (_)? @body) @definition.function
(singleton_method name: (_) @name body: (_)? @body) @definition.function
((call
  method: (identifier) @_runner
  arguments: (argument_list . (string) @name)
  block: (_) @body) @definition.test
  (#any-of? @_runner "it" "test" "specify"))

((call method: (identifier) @_require arguments: (argument_list . (string) @import))
  (#any-of? @_require "require" "require_relative"))

(superclass [(constant) (scope_resolution)] @base)
(call !receiver method: (identifier) @call)
(call receiver: (_) @object method: (identifier) @call)
(constant) @mention

(method_parameters (identifier) @local)
(block_parameters (identifier) @local)
(assignment left: (identifier) @local)
