((_
  (modifiers [
    (annotation name: (_) @verb arguments: (_) @arguments)
    (marker_annotation name: (_) @verb)])) @target
  (#match? @verb "Mapping$"))
