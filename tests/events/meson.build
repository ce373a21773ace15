work_dep = declare_dependency(
  include_directories: include_directories('.'),
  link_with: static_library(
    'work',
    files('random_case.c', 'random_model.c', 'stall.c', 'work.c'),
    dependencies: support_dep,
  ),
)

foreach name : [
  'bursts',
  'closures',
  'device_finish',
  'diagnostics',
  'failure',
  'far_behind',
  'host_tasks',
  'interop',
  'notification',
  'order',
  'random',
  'scale',
  'small_copies',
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

test(
  'events-thread_ends',
  executable('thread_ends', 'thread_ends.c', dependencies: [support_dep, work_dep]),
  suite: 'events',
  timeout: 300,
)
