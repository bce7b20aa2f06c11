((call
  target: (identifier) @_keyword
  (arguments . (alias) @name (keywords (pair value: (alias) @name))?)
  (do_block) @body) @definition.class
  (#any-of? @_keyword "defmodule" "defprotocol" "defimpl"))
((call
  target: (identifier) @_keyword
  (arguments
    . [
      (identifier) @name
      (call target: (identifier) @name)
      (binary_operator left: [(identifier) @name (call target: (identifier) @name)] operator: "when")])
  (do_block)? @body) @definition.function
  (#any-of? @_keyword "def" "defp" "defmacro" "defmacrop" "defguard" "defguardp" "defdelegate" "defn")
  (#not-eq? @name "unquote"))
((unary_operator
  operand: (call
    target: (identifier) @_keyword
    (arguments (binary_operator left: [(identifier) @name (call target: (identifier) @name)])))) @definition.type
  (#any-of? @_keyword "type" "typep" "opaque"))
((unary_operator
  operand: (call
    target: (identifier) @_keyword
    (arguments (binary_operator left: (call target: (identifier) @name))))) @definition.function
  (#any-of? @_keyword "callback" "macrocallback"))
((call
  target: (identifier) @_keyword
  (arguments . (string) @name)
  (do_block) @body) @definition.test
  (#any-of? @_keyword "test" "property"))

((call target: (identifier) @_keyword (arguments . [(alias) (dot)])) @import
  (#any-of? @_keyword "alias" "import" "require" "use"))

((call target: [(identifier) (dot left: [(alias) (identifier)])] @call)
  (#not-match? @call "^(def[a-z]*|alias|import|require|use|if|unless|case|cond|with|for|quote|unquote|raise|assert|test|describe|doc|moduledoc|spec|type|impl)$")
  (#not-match? @call "^[a-z][A-Za-z0-9_]*[.]"))
(binary_operator operator: "|>" right: (identifier) @call)
(unary_operator operator: "&" operand: (binary_operator left: (identifier) @call operator: "/"))
(alias) @mention
