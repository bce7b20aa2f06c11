((annotation [
  (constructor_invocation (user_type) @verb (value_arguments) @arguments)
  (user_type) @verb]) @annotation
  (#match? @verb "Mapping$"))
