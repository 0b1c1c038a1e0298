project('profrt', 'c',
  version: '0.2.1',
  license: 'MIT',
  meson_version: '>= 1.0',
  default_options: ['buildtype=debugoptimized', 'warning_level=2', 'libdir=lib'])

cc = meson.get_compiler('c')
oldest_versions = {'gcc': '16', 'clang': '22'}
if cc.version().version_compare('< ' + oldest_versions.get(cc.get_id(), '0'))
  error('profrt is written in C23: set CC to GCC 16 or clang 22, or a later one.',
    'The programs that it traces may be built with older compilers.')
endif
# Meson 1.0 has no such c_std.
add_project_arguments('-std=gnu23', '-D_GNU_SOURCE',
  '-DPROFRT_VERSION="@0@"'.format(meson.project_version()), language: 'c')

# The runtime alone can be built without pkg-config.
zstd_dep = dependency('libzstd', version: '>= 1.4', required: false)
if not zstd_dep.found()
  zstd_dep = cc.find_library('zstd', has_headers: 'zstd.h')
endif

if host_machine.cpu_family() not in ['x86_64', 'aarch64'] or host_machine.system() != 'linux'
  error('the runtime supports Linux on x86-64 and AArch64 only')
endif
subdir('runtime/arch' / host_machine.cpu_family())

subdir('packaging/features')
subdir('format')
subdir('symbols')
subdir('filter')
subdir('launcher')
subdir('runtime')
subdir('fortran')
subdir('openmp')
subdir('annotations')
subdir('api')
subdir('mpi')
if has['wrapper']
  subdir('cc-plugin')
endif
if has['dump']
  subdir('dump')
endif
if has['ctl']
  subdir('ctl')
endif
subdir('man')
subdir('packaging')
if not meson.is_subproject()
  subdir('examples')
  subdir('tests')
endif
