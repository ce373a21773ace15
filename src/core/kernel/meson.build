sources += files(
  'fill_kernel.c',
  'kernel.c',
  'kernel_query.c',
  'launch.c',
  'launch_arguments.c',
  'launch_handles.c',
  'launch_images.c',
  'launch_range.c',
  'launch_traits.c',
  'module.c',
  'module_query.c',
  'offline.c',
  'sequence.c',
)
sources += embed.process('fill.cl')
