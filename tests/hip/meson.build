if not have_hip or hip_on_nvidia
  subdir_done()
endif

# The real runtime, with its devices hidden should there be any. It is opened only if it has every
# symbol that the backend needs.
test(
  'hip-loading-no-device',
  loading_program,
  args: ['hip', 'no device'],
  env: {'GPUCOMPUTE_BACKEND': '', 'ROCR_VISIBLE_DEVICES': '-1'},
  suite: 'hip',
)

test('hip-clash', executable('clash', 'clash.c', dependencies: support_dep), suite: 'hip')

test(
  'hip-wavefront',
  executable(
    'wavefront',
    'wavefront.c',
    dependencies: [fixture_dep, internal_dep],
    link_whole: internal_library,
  ),
  suite: 'hip',
)

programs = []
foreach entry : conformance_programs
  programs += entry['program']
endforeach
test(
  'hip-kernels',
  executable('kernels', 'kernels.c', dependencies: [support_dep, libdl]),
  args: [have_cuda ? 'gfx90a,sm_90' : 'gfx90a', programs],
  suite: 'hip',
  timeout: 600,
)

if not have_cuda
  subdir_done()
endif

subdir('driver')
subdir('rocm/lib')

settings = environment({'STAND_IN_ROCM': '6', 'ROCM_PATH': ''})
settings.prepend('LD_LIBRARY_PATH', hip_stand_in_folder)
test(
  'hip-runtimes',
  executable('runtimes', 'runtimes.c', dependencies: [support_dep, libdl]),
  args: [older_runtime, wheels_runtime, meson.current_build_dir() / 'rocm'],
  depends: hip_stand_in,
  env: settings,
  suite: 'hip',
)

settings.set('GPUCOMPUTE_BACKEND', 'hip')
foreach program : algorithm_builds
  test('hip-algorithms', program, depends: hip_stand_in, env: settings, suite: 'hip', timeout: 120)
endforeach

blocks = executable('blocks', 'blocks.c', dependencies: support_dep, link_with: cuda_stand_in)
foreach name, program : stand_in_programs + {'blocks': blocks}
  # The versions differ in how they wait and treat memory, and 5.2 has no native graphs.
  foreach major : name in ['blocks', 'calls', 'memory', 'waits'] ? ['5', '7'] : ['6']
    settings = environment({'GPUCOMPUTE_BACKEND': 'hip', 'STAND_IN_ROCM': major, 'ROCM_PATH': ''})
    settings.prepend('LD_LIBRARY_PATH', hip_stand_in_folder)
    test(
      'hip-@0@ as ROCm @1@'.format(name, major),
      program,
      depends: hip_stand_in,
      env: settings,
      suite: name == 'faults' ? ['hip', 'faults'] : 'hip',
      timeout: 120,
    )
  endforeach
endforeach
