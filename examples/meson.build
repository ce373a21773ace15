# Each example checks its own result, so running it is its test.
test('saxpy', executable('saxpy', 'saxpy.c', dependencies: gpucompute_dep), suite: 'examples')

nbody = executable(
  'nbody',
  ['nbody.c', embed.process('nbody.cl')],
  dependencies: [gpucompute_dep, libm],
)
test('nbody', nbody, suite: 'examples', timeout: 120)

test('pipeline', executable('pipeline', 'pipeline.c', dependencies: gpucompute_dep), suite: 'examples')
test('neighbours', executable('neighbours', 'neighbours.c', dependencies: gpucompute_dep), suite: 'examples')

# gfortran cannot link the runtime of another compiler's sanitizers, and tests/cxx runs under them.
other_languages = get_option('tests').allowed() and get_option('b_sanitize') == 'none'
if other_languages and add_languages('cpp', native: false, required: false)
  kmeans = executable('kmeans', 'kmeans.cpp', dependencies: gpucompute_dep, override_options: 'cpp_std=c++17')
  test('kmeans-cxx', kmeans, suite: 'examples', timeout: 120)
endif

if other_languages and add_languages('fortran', native: false, required: false)
  fortran_library = static_library('fortran-module', fortran_module)
  fortran_dep = declare_dependency(dependencies: gpucompute_dep, link_with: fortran_library)
  test('heat', executable('heat', 'heat.f90', dependencies: fortran_dep), suite: 'examples')
endif

stb = dependency('stb', include_type: 'system', required: false)
if stb.found()
  blur = executable('blur', ['blur.c', embed.process('blur.cl')], dependencies: [gpucompute_dep, stb])
  test('blur', blur, args: [files('face.pgm'), meson.current_build_dir() / 'face.png'], suite: 'examples')
endif

mpi = dependency('mpi', language: 'c', include_type: 'system', required: false)
mpirun = find_program('mpirun', required: false)
# MPI libraries are not clean under the sanitizers.
if mpi.found() and mpirun.found() and get_option('b_sanitize') == 'none'
  mpi_heat = executable('mpi_heat', 'mpi_heat.c', dependencies: [gpucompute_dep, mpi])
  foreach ranks : ['1', '2', '4']
    test(
      'mpi_heat-' + ranks,
      mpirun,
      args: ['-n', ranks, mpi_heat],
      # For Open MPI: as any user, on few cores, over the loopback interface only.
      env: {
        'OMPI_ALLOW_RUN_AS_ROOT': '1',
        'OMPI_ALLOW_RUN_AS_ROOT_CONFIRM': '1',
        'OMPI_MCA_btl': 'self,tcp',
        'OMPI_MCA_btl_tcp_if_include': 'lo',
        'OMPI_MCA_oob_tcp_if_include': 'lo',
        'OMPI_MCA_osc': 'pt2pt',
        'OMPI_MCA_plm': 'isolated',
        'OMPI_MCA_pml': 'ob1',
        'OMPI_MCA_rmaps_base_oversubscribe': '1',
      },
      suite: 'examples',
      timeout: 120,
    )
  endforeach
endif

# It needs an NVIDIA GPU, so it is built but not run.
cublas = dependency('cuda', modules: 'cublas', include_type: 'system', required: false)
if cublas.found()
  executable('cublas', 'cublas.c', dependencies: [gpucompute_dep, cublas])
endif
