# The OpenCL driver, through the system's loader.
icd_loader = cc.find_library('OpenCL', required: get_option('icd'))
if not is_variable('opencl_driver') or not icd_loader.found()
  subdir_done()
endif

icd_test_dep = declare_dependency(
  compile_args: opencl_version_args,
  dependencies: [support_dep, icd_loader],
  link_with: static_library('driver', 'driver.c', c_args: opencl_version_args, dependencies: fixture_dep),
)
icd_environment = conformance_cache + {'OCL_ICD_VENDORS': opencl_driver.full_path()}

# The driver has three places for buffers, and each list of devices here leads to one of them.
every_placement = ['host', 'check', 'check,host']
foreach name, selections : {
  'buffers': every_placement,
  'events': every_placement,
  'images': every_placement,
  'kernels': ['host', 'check,host'],
  'objects': ['host'],
  'order': every_placement,
  'programs': ['check,host'],
}
  program = executable(name, name + '.c', dependencies: icd_test_dep)
  foreach selection : selections
    test(
      'icd-@0@ on @1@'.format(name, selection),
      program,
      depends: opencl_driver,
      env: icd_environment + {'GPUCOMPUTE_BACKEND': selection},
      suite: 'icd',
      timeout: 300,
    )
  endforeach
endforeach
