cmocka_dep = dependency('cmocka', required: get_option('tests'), disabler: true)

unit_tests = {
  'chunk': [format_dep],
  'counter_step': [counter_step_dep],
  'filter': [filter_dep],
  'foreign': [filter_dep, symbols_dep],
  'mailbox': [mailbox_dep],
  'name': [symbols_dep],
  'no_malloc': [filter_dep, symbols_dep],
  'quantity': [filter_dep, cc.find_library('m')],
  'symtab': [symbols_dep],
}
if has['dump']
  unit_tests += {'clock_fit': [dump_analysis_dep]}
endif

foreach name, dependencies : unit_tests
  test(name, executable(name + '_test', name + '_test.c',
    dependencies: [cmocka_dep, dependencies],
    link_args: '-Wl,--build-id=sha1'))
endforeach
