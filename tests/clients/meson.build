if is_variable('icd_test_dep') and is_variable('cuda_stand_in')
  test(
    'clients-on_nvidia',
    executable('on_nvidia', 'on_nvidia.c', dependencies: icd_test_dep, link_with: cuda_stand_in),
    depends: opencl_driver,
    env: icd_environment + {'GPUCOMPUTE_BACKEND': 'cuda:0'},
    suite: 'clients',
    timeout: 120,
  )
endif

# This starts programs that are not built with a sanitizer, and so cannot load a driver that is.
if not is_variable('opencl_driver') or not is_variable('tool') or get_option('b_sanitize') != 'none'
  subdir_done()
endif

test(
  'clients-command',
  find_program('command.py'),
  args: [tool, shared_gpucompute, opencl_driver],
  suite: 'clients',
  timeout: 300,
)
