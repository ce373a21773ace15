# The suite again where one backend's own run cannot reach: with the Level Zero test driver as a
# discrete GPU beside the CPU, as two GPUs that cannot reach each other, and with no compiler.
if not is_variable('ze_on_test_driver')
  subdir_done()
endif

# Not a library, so loading the compiler fails in a program that looks in this folder first.
configure_file(output: 'libocloc.so', configuration: {})
no_compiler = environment(ze_on_test_driver + {'GPUCOMPUTE_CACHE_SIZE': '0'})
no_compiler.prepend('LD_LIBRARY_PATH', meson.current_build_dir())

two_drivers = ze_on_test_driver + {
  'GPUCOMPUTE_BACKEND': 'level_zero:0,level_zero:2',
  'ZE_ENABLE_ALT_DRIVERS': ','.join(ze_test_driver.full_path(), ze_second_driver.full_path()),
}

foreach run : [
  {
    'how': 'beside the CPU',
    'settings': ze_on_test_driver + {'GPUCOMPUTE_BACKEND': 'level_zero:0,cpu'},
    'programs': [
      'memory-buffers',
      'memory-coherence',
      'memory-failures',
      'memory-images',
      'memory-usm',
    ],
  },
  {
    'how': 'beside a GPU',
    'settings': ze_on_test_driver + {'GPUCOMPUTE_BACKEND': 'cpu,level_zero:0'},
    'programs': ['memory-copies', 'memory-fills'],
  },
  {'how': 'across drivers', 'settings': two_drivers, 'programs': ['memory-coherence', 'memory-copies']},
  {'how': 'with no compiler', 'settings': no_compiler, 'programs': ['memory-fills']},
]
  foreach entry : conformance_programs
    if entry['name'] in run['programs']
      test(
        '@0@ @1@'.format(entry['name'], run['how']),
        entry['program'],
        depends: [ze_test_driver, ze_second_driver],
        env: run['settings'],
        suite: 'memory',
        timeout: 300,
      )
    endif
  endforeach
endforeach
