cmocka = dependency('cmocka', required: get_option('tests'))
if not cmocka.found()
  subdir_done()
endif

subdir('support')

# Each folder is a suite of the same name. Its programs that use the public API alone and hold on
# every backend are also the suite `conformance`. A folder adds one with
#   conformance += {'suite': 'events', 'name': 'chains', 'sources': files('chains.c')}
# with 'dependencies' and 'c_args' if it needs them.
conformance = []
subdir('base')
subdir('builtins')
subdir('core')
subdir('cxx')
subdir('events')
subdir('graphs')
subdir('algorithms')
subdir('memory')
subdir('language')
subdir('modules')
subdir('faults')
subdir('vendor')

# Builds each program that the folders listed, as SUITE-NAME in this folder, so that all of them
# can also be run on a machine without Meson. Each of `conformance_programs` has a 'suite', a
# 'name' and a 'program'.
conformance_programs = []
# Their kernels have a cache of their own, which CI's builds share.
conformance_cache = {'GPUCOMPUTE_CACHE_DIR': meson.project_build_root() / 'conformance-cache'}
foreach entry : conformance
  name = '@0@-@1@'.format(entry['suite'], entry['name'])
  program = executable(
    name,
    entry['sources'],
    c_args: entry.get('c_args', []),
    dependencies: [support_dep, entry.get('dependencies', [])],
    override_options: ['cpp_std=c++17'],
  )
  conformance_programs += {'suite': entry['suite'], 'name': name, 'program': program}
  test(name, program, env: conformance_cache, suite: [entry['suite'], 'conformance'], timeout: 300)
endforeach

subdir('check')
subdir('cuda')
subdir('hip')
subdir('host')
subdir('icd')
subdir('clients')
subdir('level_zero')
subdir('memory/mixed')
subdir('opencl')
subdir('loops')
subdir('fuzz')
subdir('fortran')
