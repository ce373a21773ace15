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

# Loaders look in this one folder, whatever the prefix is.
if get_option('icd_register')
  assert(is_variable('opencl_driver'), 'icd_register needs the OpenCL driver: add -Dicd=enabled')
  configure_file(
    input: 'gpucompute.icd.in',
    output: 'gpucompute.icd',
    configuration: {
      'DRIVER': get_option('prefix') / get_option('libdir') / fs.name(opencl_driver.full_path()),
    },
    install_dir: '/etc/OpenCL/vendors',
    install_tag: 'runtime',
  )
endif
