# The OpenCL driver, a client of the public API.
if not cc.has_header('CL/cl_icd.h', required: get_option('icd'))
  subdir_done()
endif

icd_sources = files(
  'absent.c',
  'answer.c',
  'buffer.c',
  'buffer_commands.c',
  'command.c',
  'context.c',
  'destructors.c',
  'device.c',
  'device_info.c',
  'dispatch.c',
  'error.c',
  'event.c',
  'extensions.c',
  'image.c',
  'image_commands.c',
  'image_formats.c',
  'lazy_events.c',
  'mapping.c',
  'mem.c',
  'object.c',
  'platform.c',
  'postponed.c',
  'queue.c',
  'queue_records.c',
  'sampler.c',
  'svm.c',
  'wait.c',
)
subdir('program')

opencl_version_args = ['-DCL_TARGET_OPENCL_VERSION=300']
foreach version : ['1_0', '1_1', '1_2', '2_0', '2_1', '2_2']
  opencl_version_args += '-DCL_USE_DEPRECATED_OPENCL_@0@_APIS'.format(version)
endforeach

# The driver's functions have the same names as the loader's. -Bsymbolic keeps the exported ones
# from being replaced by those.
icd_exports = meson.current_source_dir() / 'exports.map'
opencl_driver = shared_library(
  'gpucompute-opencl',
  icd_sources,
  build_rpath: '$ORIGIN', # the Python wheel has this file beside the library
  c_args: opencl_version_args + ['-fno-semantic-interposition', '-fno-plt'],
  dependencies: [gpucompute_dep, threads],
  install: true,
  install_rpath: '$ORIGIN',
  link_args: ['-Wl,--version-script=' + icd_exports, '-Wl,-Bsymbolic', '-Wl,-z,nodelete'],
  link_depends: icd_exports,
  soversion: 1,
)
