work_dep = declare_dependency(
  include_directories: include_directories('.'),
  link_with: static_library(
    'work',
    files('random_case.c', 'random_model.c', 'work.c'),
    dependencies: support_dep,
  ),
)

foreach name : [
  'diagnostics',
  'failure',
  'host_tasks',
  'interop',
  'notification',
  'order',
  'random',
  'scale',
  'threads',
  'timing',
  'trace',
]
  conformance += {
    'suite': 'events',
    'name': name,
    'sources': files(name + '.c'),
    'c_args': '-DSANITIZED=@0@'.format((get_option('b_sanitize') != 'none').to_int()),
    'dependencies': [work_dep, name == 'trace' ? dependency('jansson') : []],
  }
endforeach

test(
  'events-clock',
  executable('clock', 'clock.c', dependencies: [fixture_dep, internal_dep]),
  suite: 'events',
)
