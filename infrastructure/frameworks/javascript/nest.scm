(decorator (call_expression function: (identifier) @verb arguments: (_) @arguments)) @decorator

((call_expression function: (member_expression property: (_) @verb) arguments: (_) @arguments)
  (#eq? @verb "setGlobalPrefix"))
