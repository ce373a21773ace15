icd_sources += files(
  'absent.c',
  'argument_info.c',
  'arguments.c',
  'binary.c',
  'build.c',
  'definition.c',
  'kernel.c',
  'kernel_info.c',
  'launch.c',
  'link.c',
  'program.c',
  'program_info.c',
)
