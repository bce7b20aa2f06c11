(function_declaration
  name: [
    (identifier) @name
    (dot_index_expression table: (_) @receiver field: (_) @name)
    (method_index_expression table: (_) @receiver method: (_) @name)]
  body: (_)? @body) @definition.function
(assignment_statement
  (variable_list . [
    (identifier) @name
    (dot_index_expression table: (_) @receiver field: (_) @name)])
  (expression_list . (function_definition body: (_)? @body))) @definition.function
; A module's member that is made from a function, as in `M.find = cached(function() end)`.
(chunk (assignment_statement
  (variable_list . (dot_index_expression table: (_) @receiver field: (_) @name))
  (expression_list . (function_call (arguments (function_definition body: (_) @body))))) @definition.function)
(variable_declaration (assignment_statement)) @wrapper
(function_declaration "local") @trait.private
(variable_declaration (assignment_statement) @trait.private)

; The functions in a table that the file names or returns.
(assignment_statement
  (variable_list . (_) @receiver)
  (expression_list . (table_constructor
    (field name: (identifier) @name value: (function_definition body: (_)? @body)) @definition.function)))
(chunk (return_statement (expression_list (table_constructor
  (field name: (identifier) @name value: (function_definition body: (_)? @body)) @definition.function))))

((function_call
  name: (identifier) @_runner
  arguments: (arguments . (string) @name (function_definition body: (_)? @body))) @definition.test
  (#any-of? @_runner "it" "test" "spec"))

((function_call name: (identifier) @_loader arguments: (arguments . (string) .)) @import
  (#any-of? @_loader "require" "dofile"))

; The standard library's names are left out, or each `table.insert` could be anybody's `insert`.
((function_call name: [(identifier) (dot_index_expression) (method_index_expression)] @call)
  (#not-match? @call "^(string|table|math|io|os|coroutine|debug|utf8|assert|vim|ngx|love)[.]")
  (#not-match? @call "^(require|assert|error|i?pairs|next|pcall|print|select|to(string|number)|type|unpack|[gs]etmetatable|raw[gs]et|describe|it)$")
  (#not-match? @call ":(byte|find|format|gmatch|gsub|len|lower|match|rep|sub|upper)$"))
(arguments (dot_index_expression) @mention)

(parameters (identifier) @local)
(variable_declaration (variable_list (identifier) @local))
(variable_declaration (assignment_statement (variable_list (identifier) @local)))
(for_generic_clause (variable_list (identifier) @local))
