# Built on request: meson compile -C BUILD heat life newton words
instrument = ['-finstrument-functions']

executable('life', 'life.c', c_args: instrument, dependencies: profrt_dep, build_by_default: false)

if add_languages('cpp', required: false, native: false)
  executable('words', 'words.cpp',
    cpp_args: instrument,
    dependencies: [profrt_dep, dependency('threads')],
    build_by_default: false)
endif

if has_fortran and fc.has_multi_arguments(instrument)
  executable('heat', 'heat.f90',
    fortran_args: instrument,
    dependencies: [profrt_dep, profctl_dep],
    build_by_default: false)
  executable('newton', 'newton.f',
    fortran_args: instrument,
    dependencies: profrt_dep,
    build_by_default: false)
endif
