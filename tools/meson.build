jansson = dependency('jansson', required: get_option('tool'))
if not jansson.found()
  subdir_done()
endif

tool = executable(
  'gpucompute',
  files('cache.c', 'compile.c', 'devices.c', 'main.c', 'opencl.c'),
  dependencies: [gpucompute_dep, libdl, jansson],
  install: true,
  install_rpath: '$ORIGIN/..' / get_option('libdir'),
)
install_man('gpucompute.1')
