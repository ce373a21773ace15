# These start programs that are not built with a sanitizer, and so cannot load a driver that is.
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
