# Plug-ins and modules that suit one compiler version only.
private_folder = get_option('libdir') / 'profrt'

subdir('wrapper')
