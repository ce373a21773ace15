# machine.c has all that depends on the processor.
has_host_backend = host_machine.cpu_family() in ['x86_64', 'aarch64']
if has_host_backend
  sources += files(
    'backend.c',
    'device.c',
    'executor.c',
    'image.c',
    'launch.c',
    'machine.c',
    'memory.c',
    'module.c',
    'pool.c',
    'stream.c',
  )
endif
