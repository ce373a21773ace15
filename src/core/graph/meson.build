sources += files(
  'dot.c',
  'graph.c',
  'plan.c',
  'record.c',
  'replay.c',
)
