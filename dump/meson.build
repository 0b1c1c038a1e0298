subdir('read')
subdir('analysis')
subdir('export')

dump_program = executable('profrt-dump',
  'choice.c', 'commands.c', 'main.c', 'options.c', 'output.c', 'select_options.c',
  dependencies: dump_export_dep,
  install: true)

# For coverage, also give -Dc_args=-fsanitize=fuzzer-no-link.
if cc.get_id() == 'clang' and get_option('b_sanitize') != 'none'
  executable('fuzz-reader', '../tests/fuzz/reader.c',
    dependencies: dump_export_dep,
    link_args: '-fsanitize=fuzzer',
    build_by_default: false)
endif
