sources += files('table.c')
