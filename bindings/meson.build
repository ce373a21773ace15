# scripts/api_reference.py writes both files, which are kept so that installing needs no parser.
api_description = files('api.json')
install_data(api_description, install_dir: get_option('datadir') / 'gpucompute', install_tag: 'devel')

# Compiled modules do not carry over between Fortran compilers, so users get the source.
fortran_module = files('fortran/gpucompute.f90')
install_data(fortran_module, install_dir: get_option('includedir') / 'gpucompute', install_tag: 'devel')

# What dependency('gpucompute') tells a build system, once installed and from this source tree.
installed_variables = {
  'api_description': '${prefix}' / get_option('datadir') / 'gpucompute/api.json',
  'fortran_module': '${includedir}/gpucompute/gpucompute.f90',
}
source_variables = {
  'api_description': meson.current_source_dir() / 'api.json',
  'fortran_module': meson.current_source_dir() / 'fortran/gpucompute.f90',
}
