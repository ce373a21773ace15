sources += files('table.c')
subdir('opencl')
