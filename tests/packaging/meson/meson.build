project('consumer', 'c', 'cpp', 'fortran', default_options: ['cpp_std=c++17', 'buildtype=plain'])

gpucompute = dependency('gpucompute')
executable('from_c', '../saxpy.c', dependencies: gpucompute)
executable('from_cxx', '../squares.cpp', dependencies: gpucompute)
module = gpucompute.get_variable('fortran_dir') / 'gpucompute.f90'
executable('from_fortran', '../heat.f90', module, dependencies: gpucompute)
