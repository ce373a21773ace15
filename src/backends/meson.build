sources += files('table.c')
subdir('opencl')
subdir('level_zero')
