cxx_sources = has['demangler'] ? ['cxx.c', 'cxx_effort.c'] : ['absent/cxx.c']
symbols_lib = static_library('symbols', cxx_sources, 'debug_link.c', 'fortran.c',
  'image.c', 'name.c', 'origin.c', 'symtab.c',
  c_args: ['-DHAVE_DECL_BASENAME=1'],
  dependencies: demangler_dep,
  gnu_symbol_visibility: 'hidden',
  pic: true)
symbols_dep = declare_dependency(link_with: symbols_lib, include_directories: '.',
  dependencies: demangler_dep)
