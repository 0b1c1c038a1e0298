api_lib = static_library('api', 'profrt.c', fortran_sources, openmp_sources,
  annotation_sources,
  include_directories: fortran_includes,
  c_args: guest_arguments,
  dependencies: runtime_dep,
  gnu_symbol_visibility: 'hidden',
  override_options: guest_options,
  pic: true)
# The shared runtime stands in front of libgomp. In the archive, that would collide with libgomp's.
gomp_lib = static_library('gomp', gomp_interposed_sources,
  c_args: gomp_arguments,
  dependencies: runtime_dep,
  gnu_symbol_visibility: 'hidden',
  override_options: guest_options,
  pic: true)

# Without debug information, since these go into the program, as the hooks do.
itac_lib = static_library('profrt-itac', itac_entry_sources,
  include_directories: fortran_includes,
  c_args: guest_arguments + ['-g0'],
  dependencies: runtime_dep,
  override_options: guest_options,
  pic: true,
  install: true)

# What -lprofrt finds is a linker script. It puts the hooks into the module being linked, and they
# keep the runtime there, wherever the flag stands and whatever --as-needed would drop.
libdir = get_option('libdir')
link_together = [cc.cmd_array(), '-r', '-nostdlib', '-o', '@OUTPUT@', '-Wl,--whole-archive']
# By its section, light mode tells the runtime's code from the program's, even in a stripped one.
copy_marked = [find_program('objcopy'), '--rename-section=.text=.profrt_text']
merged_hooks = custom_target(input: hooks_lib, output: 'merged-hooks.o',
  command: [link_together, '@INPUT@'])
hooks_object = custom_target(input: merged_hooks, output: 'profrt-hooks.o',
  command: [copy_marked, '@INPUT@', '@OUTPUT@'],
  install: true, install_dir: libdir)
foreach suffix, runtime : {'so': 'libprofrt.so.0', 'a': 'libprofrt-runtime.a -lzstd'}
  configure_file(input: 'link_script.in', output: 'libprofrt.' + suffix,
    configuration: {'RUNTIME': runtime},
    install_dir: libdir)
endforeach

shared_runtime = shared_library('profrt',
  dependencies: [demangler_dep, zstd_dep],
  link_args: ['-Wl,--version-script=' + meson.current_source_dir() / 'exports.map',
    '-Wl,--exclude-libs=lib@0@.a'.format(demangler_name), '-Wl,-z,nodelete', '-Wl,-z,now'],
  link_depends: 'exports.map',
  link_whole: [api_lib, gomp_lib, runtime_lib, hooks_lib],
  link_with: [format_lib, launcher_lib, filter_lib, symbols_lib],
  name_suffix: 'so.0',
  install: true)

# The loader looks here first and the linker never, so LD_PRELOAD=libprofrt.so finds a real library.
if preferred_library_folder != ''
  install_symlink('libprofrt.so', pointing_to: '../../libprofrt.so.0',
    install_dir: libdir / preferred_library_folder)
endif

# One object, so that all but the API and the hooks' entries can be made local to it.
merged_runtime = custom_target(output: 'merged-runtime.o',
  input: [api_lib, runtime_lib, format_lib, launcher_lib, filter_lib, symbols_lib],
  command: [link_together, '@INPUT@', '-Wl,--no-whole-archive', demangler_link_arguments])
static_runtime = custom_target(input: merged_runtime, output: 'profrt-runtime.o',
  command: [copy_marked, '--wildcard', '--keep-global-symbol=prof_*',
    '--keep-global-symbol=profrt_hook_*', '--keep-global-symbol=dlclose',
    '--keep-global-symbol=_[Ee]xit', '--keep-global-symbol=exec[lv]*',
    '--keep-global-symbol=fexecve', '--keep-global-symbol=clone', '--keep-global-symbol=ompt_start_tool',
    '--keep-global-symbol=unshare', '--keep-global-symbol=setns', '@INPUT@', '@OUTPUT@'])
static_library('profrt-runtime', static_runtime, early_start_source, gomp_wrapped_source,
  c_args: gomp_arguments,
  dependencies: runtime_dep,
  override_options: guest_options,
  install: true)

install_headers('profrt.h')

profrt_dep = declare_dependency(include_directories: '.', link_with: [itac_lib, shared_runtime],
  sources: hooks_object)
