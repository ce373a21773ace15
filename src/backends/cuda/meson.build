have_cuda = get_option('cuda').require(
  not get_option('cuda').disabled()
  and cc.has_header_symbol('cuda.h', 'cuLibraryLoadData', args: cuda_args),
  error_message: 'the headers of CUDA 12 or later were not found',
).allowed()

if have_cuda
  cuda_backend = static_library(
    'cuda-backend',
    cuda_hip_sources,
    files('device.c', 'driver.c', 'graph.c', 'image.c', 'loop.c', 'memory.c', 'module.c'),
    files('profiler.c'),
    embed.process('copy.ptx', 'loop.ptx'),
    c_args: cuda_args,
    gnu_symbol_visibility: 'hidden',
    include_directories: internal_includes,
    pic: true,
  )
  source_deps += declare_dependency(link_whole: cuda_backend)
endif
