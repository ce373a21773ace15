sources += files(
  'history.c',
  'past.c',
  'use_log.c',
)
