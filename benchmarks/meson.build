benchmark_support = declare_dependency(
  dependencies: [gpucompute_dep, threads, libm],
  include_directories: include_directories('.'),
  link_with: static_library('benchmark-support', 'support.c', dependencies: gpucompute_dep),
)

soak = executable(
  'gpucompute-soak',
  files('soak/actions.c', 'soak/main.c', 'soak/worker.c'),
  embed.process('kernels/burst.cl'),
  dependencies: benchmark_support,
)
launch_loop = executable(
  'launch-loop',
  'launch_loop.c',
  embed.process('kernels/step.cl'),
  dependencies: benchmark_support,
)

if is_variable('cuda_stand_in')
  on_stand_in = environment({'GPUCOMPUTE_BACKEND': 'cuda', 'GPUCOMPUTE_BATCH': '0'})
  on_stand_in.prepend('LD_LIBRARY_PATH', import('fs').parent(cuda_stand_in.full_path()))
  benchmark(
    'launch-cost',
    find_program('launch_cost.py'),
    args: launch_loop,
    depends: cuda_stand_in,
    env: on_stand_in,
    timeout: 300,
    verbose: true,
  )
endif

# A sanitizer's own records grow with the work done, and it finds leaks by itself.
sanitized = get_option('b_sanitize') != 'none'
soak_args = sanitized ? ['--commands=30000', '--slack=4096'] : ['--commands=300000', '--slack=32']
test('soak', soak, args: soak_args, suite: 'benchmarks', timeout: 300)

jansson = dependency('jansson', required: false)
if not jansson.found()
  subdir_done()
endif

# A contender needs only its headers here. Its library is opened when the benchmark runs.
contenders = files('runtimes/gpucompute.c', 'runtimes/symbols.c')
if have_cuda and cc.has_header('nvrtc.h', args: cuda_args)
  contenders += files('runtimes/cuda.c')
endif
if have_hip
  contenders += files('runtimes/hip.c')
endif
if cc.has_header('CL/cl_ext.h')
  contenders += files('runtimes/opencl.c')
endif
if is_variable('opencl_driver')
  contenders += files('runtimes/own_opencl.c')
endif
if cc.has_header_symbol(
  'unified-runtime/ur_api.h',
  'urEnqueueKernelLaunchWithArgsExp',
  prefix: '#include <stdbool.h>',
)
  contenders += files('runtimes/unified_runtime.c')
endif

bench = executable(
  'gpucompute-bench',
  contenders,
  files(
    'cases/algorithms.c',
    'cases/allocation.c',
    'cases/batching.c',
    'cases/build.c',
    'cases/builtins.c',
    'cases/burst.c',
    'cases/chain.c',
    'cases/copy.c',
    'cases/dependency.c',
    'cases/fill.c',
    'cases/launch.c',
    'cases/long_wait.c',
    'cases/loop.c',
    'cases/pipeline.c',
    'cases/poisson.c',
    'cases/small_copy.c',
    'cases/solver.c',
    'cases/temporary.c',
    'cases/textbook_solver.c',
    'cases/threads.c',
    'cases/throughput.c',
    'cases/transformer.c',
    'cases/transformer_model.c',
    'machine.c',
    'main.c',
    'measure.c',
    'report.c',
  ),
  embed.process(
    'kernels/builtins.cl',
    'kernels/burst.cl',
    'kernels/burst.cu',
    'kernels/solver.cl',
    'kernels/solver.cu',
    'kernels/step.cl',
    'kernels/step.cu',
    'kernels/throughput.cl',
    'kernels/throughput.cu',
    'kernels/transformer.cl',
    'kernels/transformer.cu',
  ),
  build_rpath: '$ORIGIN:$ORIGIN/../icd',
  c_args: [cuda_args, hip_args],
  dependencies: [benchmark_support, jansson, libdl, have_hip ? hip_deps : []],
)
test('smoke', find_program('smoke_test.py'), args: bench, suite: 'benchmarks', timeout: 300)

# CUB takes nvcc half a minute, so it is built only by `meson compile cub`.
nvcc = find_program(cuda_root / 'bin/nvcc', required: false)
if nvcc.found()
  custom_target(
    'cub',
    command: [nvcc, '-O2', '-arch=native', '-shared', '-Xcompiler=-fPIC', '@INPUT@', '-o', '@OUTPUT@'],
    depend_files: 'runtimes/cub.h',
    input: 'runtimes/cub.cu',
    output: 'libgpucompute-bench-cub.so',
  )
endif
