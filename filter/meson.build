filter_lib = static_library('filter', 'filter.c', 'index.c', 'nearest.c', 'pattern.c', 'quantity.c',
  'rules.c', 'scan.c', 'shape.c', 'unmatched.c',
  gnu_symbol_visibility: 'hidden',
  pic: true)
filter_dep = declare_dependency(link_with: filter_lib, include_directories: '.')
