if not have_cuda or hip_on_nvidia
  subdir_done()
endif

stand_in_args = cuda_args + '-Wno-unused-parameter'

# Alone in its folder, so that a program can also be given it through LD_LIBRARY_PATH.
subdir('driver')
