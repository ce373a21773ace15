sources += files()
subdir('opencl_c')
