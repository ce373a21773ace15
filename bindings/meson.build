# scripts/api_reference.py writes both files, which are kept so that installing needs no parser.
api_description = files('api.json')
install_data(api_description, install_dir: get_option('datadir') / 'gpucompute', install_tag: 'devel')

# Compiled modules do not carry over between Fortran compilers, so users get the source.
fortran_module = files('fortran/gpucompute.f90')
install_data(fortran_module, install_dir: get_option('includedir') / 'gpucompute', install_tag: 'devel')

# Where dependency('gpucompute') says that the two are, once installed and in this source tree. Meson
# lets a project take a subproject's files only through a variable that names a folder.
installed_variables = {
  'fortran_dir': '${includedir}/gpucompute',
  'pkgdatadir': '${prefix}' / get_option('datadir') / 'gpucompute',
}
source_variables = {
  'fortran_dir': meson.current_source_dir() / 'fortran',
  'pkgdatadir': meson.current_source_dir(),
}
