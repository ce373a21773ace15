# The suite again where one backend's own run cannot reach: with the Level Zero test driver as a
# discrete GPU beside the CPU, and with no compiler for it.
if not is_variable('ze_on_test_driver')
  subdir_done()
endif

# Not a library, so loading the compiler fails in a program that looks in this folder first.
configure_file(output: 'libocloc.so', configuration: {})
no_compiler = environment(ze_on_test_driver + {'GPUCOMPUTE_CACHE_SIZE': '0'})
no_compiler.prepend('LD_LIBRARY_PATH', meson.current_build_dir())

foreach entry : conformance_programs
  runs = {}
  if entry['name'] in ['memory-buffers', 'memory-coherence', 'memory-copies', 'memory-fills', 'memory-images', 'memory-usm']
    runs += {'beside the CPU': ze_on_test_driver + {'GPUCOMPUTE_BACKEND': 'level_zero:0,cpu'}}
  endif
  if entry['name'] == 'memory-copies'
    runs += {'beside a GPU': ze_on_test_driver + {'GPUCOMPUTE_BACKEND': 'cpu,level_zero:0'}}
  elif entry['name'] == 'memory-fills'
    runs += {'with no compiler': no_compiler}
  endif
  foreach how, settings : runs
    test(
      '@0@ @1@'.format(entry['name'], how),
      entry['program'],
      depends: ze_test_driver,
      env: settings,
      suite: 'memory',
      timeout: 300,
    )
  endforeach
endforeach
