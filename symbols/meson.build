# Only cp-demangle.o is taken from libiberty, and its licence allows linking into any program.
# It must be PIC: Debian builds libiberty.a so, and some systems have a second archive for that.
has_pic_archive = cc.find_library('iberty_pic', static: true, required: false).found()
demangler_name = has_pic_archive ? 'iberty_pic' : 'iberty'
demangler_dep = cc.find_library(demangler_name, static: true, has_headers: 'libiberty/demangle.h')

symbols_lib = static_library('symbols', 'cxx.c', 'fortran.c', 'image.c', 'name.c', 'origin.c',
  'symtab.c',
  c_args: ['-DHAVE_DECL_BASENAME=1'],
  dependencies: demangler_dep,
  gnu_symbol_visibility: 'hidden',
  pic: true)
symbols_dep = declare_dependency(link_with: symbols_lib, include_directories: '.',
  dependencies: demangler_dep)
