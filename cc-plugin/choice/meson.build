choice_lib = static_library('choice', 'choice.c', 'libraries.c',
  dependencies: [filter_dep, symbols_dep, dependency('dl')],
  gnu_symbol_visibility: 'hidden',
  include_directories: '.',
  pic: true)
choice_dep = declare_dependency(link_with: choice_lib, include_directories: '.')
