project(
  'gpucompute',
  'c',
  version: '1.1.0',
  meson_version: '>=1.0',
  default_options: ['c_std=c11', 'warning_level=2', 'buildtype=debugoptimized'],
)

cc = meson.get_compiler('c')
add_project_arguments(
  '-D_GNU_SOURCE',
  cc.get_supported_arguments('-Wshadow', '-Wstrict-prototypes', '-Wmissing-prototypes', '-Wvla'),
  language: 'c',
)

threads = dependency('threads')
libdl = cc.find_library('dl', required: false)
libm = cc.find_library('m', required: false)

subdir('include')
subdir('bindings')
subdir('src')
if not meson.is_subproject()
  subdir('icd')
  subdir('packaging')
  subdir('tools')
  subdir('bindings/python')
  subdir('examples')
  subdir('tests')
  subdir('benchmarks')
endif
