if not have_hip or hip_on_nvidia
  subdir_done()
endif

if have_cuda
  subdir('driver')
endif
