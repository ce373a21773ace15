# Each program here runs on the stand-ins of both backends.
stand_in_programs = {}
if hip_on_nvidia
  subdir_done()
endif

loading_program = executable('loading', 'loading.c', dependencies: support_dep)
if not have_cuda
  subdir_done()
endif

# Each is alone in its folder, so that a program can be given it through LD_LIBRARY_PATH.
stand_in_args = cuda_args + '-Wno-unused-parameter'
subdir('driver')
subdir('old_driver')

foreach name : [
  'calls',
  'captures',
  'contexts',
  'faults',
  'graphs',
  'launches',
  'memory',
  'modules',
  'timing',
  'waits',
]
  program = executable(
    name,
    [name + '.c', 'harness.c'],
    c_args: cuda_args,
    dependencies: [sweep_dep, support_dep, libdl],
    export_dynamic: true,
    include_directories: internal_includes,
    link_with: cuda_stand_in,
  )
  stand_in_programs += {name: program}
  suites = name == 'faults' ? ['cuda', 'faults'] : 'cuda'
  test('cuda-' + name, program, env: {'GPUCOMPUTE_BACKEND': 'cuda'}, suite: suites, timeout: 120)
endforeach

# Batching, with the conformance program for it too, since the stand-in runs that one's kernels.
foreach name, source : {'batches': 'batches.c', 'bursts': '../events/bursts.c'}
  program = executable(
    name,
    [source, 'harness.c', 'slow_clock.c'],
    c_args: cuda_args,
    dependencies: [support_dep, work_dep],
    export_dynamic: true,
    link_with: cuda_stand_in,
  )
  test('cuda-' + name, program, env: {'GPUCOMPUTE_BACKEND': 'cuda'}, suite: 'cuda', timeout: 120)
endforeach

# The conformance cases on layers, which launch no kernel.
settings = environment({'GPUCOMPUTE_BACKEND': 'cuda'})
settings.prepend('LD_LIBRARY_PATH', import('fs').parent(cuda_stand_in.full_path()))
foreach entry : conformance_programs
  if entry['name'] == 'memory-image_shapes'
    test(
      'cuda-layers',
      entry['program'],
      args: 'layers_*',
      depends: cuda_stand_in,
      env: settings,
      suite: 'cuda',
    )
  endif
endforeach

foreach program : algorithm_builds
  test('cuda-algorithms', program, depends: cuda_stand_in, env: settings, suite: 'cuda', timeout: 120)
endforeach

# By the name of the case: the driver, what its cuInit gives, and the reason.
foreach name, case : {
  'stub': [cuda_stand_in, '34', 'libcuda.so.1 is the toolkit\'s stub'],
  'no-device': [cuda_stand_in, '100', 'no device'],
  'mismatch': [cuda_stand_in, '803', 'CUDA_ERROR_SYSTEM_DRIVER_MISMATCH'],
  'old': [cuda_old_driver, '0', 'libcuda.so.1 is too old'],
}
  settings = environment({'GPUCOMPUTE_BACKEND': '', 'STAND_IN_INIT_RESULT': case[1]})
  settings.prepend('LD_LIBRARY_PATH', import('fs').parent(case[0].full_path()))
  test(
    'cuda-loading-' + name,
    loading_program,
    args: ['cuda', case[2]],
    depends: case[0],
    env: settings,
    suite: 'cuda',
  )
endforeach
