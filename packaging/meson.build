# CMake's package files, which find the rest of the installation from where they are.
fs = import('fs')
foreach name : ['gpucompute-config.cmake', 'gpucompute-config-version.cmake']
  configure_file(
    input: name + '.in',
    output: name,
    configuration: {
      'INCLUDE_DIR': get_option('prefix') / get_option('includedir'),
      'LIBRARY_DIR': get_option('prefix') / get_option('libdir'),
      'SHARED_LIBRARY': fs.name(shared_gpucompute.full_path()),
      'VERSION': meson.project_version(),
    },
    install_dir: get_option('libdir') / 'cmake' / 'gpucompute',
    install_tag: 'devel',
  )
endforeach
