cmocka = dependency('cmocka', required: get_option('tests'))
if not cmocka.found()
  subdir_done()
endif

subdir('support')

# The conformance suite: programs on the public API that hold on every backend. A folder adds
#   conformance += {'suite': 'events', 'name': 'chains', 'sources': files('chains.c')}
# with 'dependencies' and 'c_args' if it needs them.
conformance = []
subdir('builtins')
subdir('core')
subdir('events')
subdir('graphs')
subdir('memory')
subdir('language')
subdir('modules')
subdir('faults')
subdir('vendor')

# From here on, each of `conformance_programs` has a 'suite', a 'name' and a 'program'.
subdir('conformance')
subdir('cuda')
subdir('hip')
subdir('level_zero')
subdir('memory/mixed')
subdir('opencl')
subdir('fuzz')
