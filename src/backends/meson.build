sources += files('table.c')
subdir('cuda_hip')
subdir('cuda')
subdir('hip')
subdir('host')
if has_host_backend
  subdir('check')
endif
subdir('opencl')
subdir('level_zero')
