sources += files(
  'binary.c',
  'clock.c',
  'error.c',
  'library.c',
  'log.c',
  'setting.c',
)
