# Compiled into each of the two backends.
cuda_hip_sources = files(
  'clock.c',
  'device.c',
  'driver.c',
  'fence.c',
  'graph.c',
  'image.c',
  'launch.c',
  'memory.c',
  'module.c',
  'stream.c',
  'transfer.c',
  'variables.c',
)

# The toolkit's usual place, after the compiler's own paths.
cuda_root = get_option('nvidia_toolkit')
cuda_args = ['-idirafter', cuda_root / 'include']
