sources += files(
  'binary.c',
  'clock.c',
  'error.c',
  'library.c',
  'llvm_clash.c',
  'log.c',
  'setting.c',
)
