([(annotation name: (_) @verb arguments: (_) @arguments)
  (marker_annotation name: (_) @verb)] @annotation
  (#match? @verb "Mapping$"))
