project('consumer', 'c', 'cpp', default_options: ['cpp_std=c++17', 'buildtype=plain'])

gpucompute = dependency('gpucompute')
executable('from_c', '../saxpy.c', dependencies: gpucompute)
executable('from_cxx', '../squares.cpp', dependencies: gpucompute)
