subdir('read')
subdir('analysis')
subdir('export')

dump_program = executable('profrt-dump',
  'choice.c', 'commands.c', 'main.c', 'options.c', 'output.c', 'select_options.c',
  dependencies: dump_export_dep,
  install: true)
