# The Python wheel has the tool beside the library, and has to run where jansson is not installed.
jansson = dependency('jansson', required: get_option('tool'), static: get_option('python').enabled())
if not jansson.found()
  subdir_done()
endif

tool = executable(
  'gpucompute',
  files('cache.c', 'compile.c', 'devices.c', 'main.c', 'opencl.c'),
  build_rpath: '$ORIGIN',
  dependencies: [gpucompute_dep, libdl, jansson],
  install: true,
  install_rpath: '$ORIGIN/..' / get_option('libdir'),
)
install_man('gpucompute.1')
